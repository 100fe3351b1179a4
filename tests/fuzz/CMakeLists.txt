# Every *_targets.cc file here adds its targets (fuzz.h). run.sh builds the fuzzer; an ordinary
# build has a test that replays inputs/.
file(GLOB target_sources CONFIGURE_DEPENDS *_targets.cc)
set(fuzzed_libraries job worker_players engine_standalone)

if(LEITAI_FUZZER)
  add_executable(fuzzer main.cc ${target_sources})
  target_link_libraries(fuzzer PRIVATE ${fuzzed_libraries})
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
  add_executable(fuzz_test replay_test.cc ${target_sources})
  target_link_libraries(fuzz_test PRIVATE ${fuzzed_libraries} tests_support GTest::gmock_main)
  gtest_discover_tests(fuzz_test TEST_PREFIX fuzz. DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 240)
endif()
