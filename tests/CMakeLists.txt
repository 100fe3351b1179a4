find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
include(GoogleTest)

# Tests spend their time in the code under test, and compile much faster unoptimized.
set(CMAKE_CXX_FLAGS_RELEASE "-O0 -DNDEBUG")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

leitai_library(support USES base GTest::gmock rapidcheck)
target_compile_definitions(tests_support PRIVATE
  LEITAI_SOURCE_DIR="${PROJECT_SOURCE_DIR}" LEITAI_BINARY_DIR="${PROJECT_BINARY_DIR}")

# Seconds that a test may take. Sanitized code is several times slower.
if(LEITAI_SANITIZE)
  set(timeout 2000)
else()
  set(timeout 400)
endif()

# leitai_test(FOLDER target...): one program from the *_test.cc files in FOLDER.
function(leitai_test folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*_test.cc)
  add_executable(${folder}_test ${sources})
  target_link_libraries(${folder}_test PRIVATE tests_support GTest::gmock_main ${ARGN})
  # The seed makes the property tests repeatable.
  gtest_discover_tests(${folder}_test TEST_PREFIX ${folder}. DISCOVERY_MODE PRE_TEST
    PROPERTIES TIMEOUT ${timeout} ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

leitai_test(base base_system LibArchive::LibArchive)
leitai_test(engine engine engine_fit Eigen3::Eigen)
leitai_test(formats engine_formats)
leitai_test(standalone base_system engine)
add_dependencies(standalone_test leitai-xiangqi pbrain-leitai)
add_subdirectory(fuzz)

add_executable(fake_engine fakes/fake_engine.cc)
target_link_libraries(fake_engine PRIVATE engine)

leitai_test(coordinator coordinator_core worker_play)
leitai_test(job job)
leitai_test(cli cli_output)
leitai_test(worker worker_slots)
leitai_test(e2e base_system nlohmann_json::nlohmann_json)
add_dependencies(e2e_test programs fake_engine)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  find_program(LEITAI_MINGW x86_64-w64-mingw32-g++-win32 REQUIRED)
  add_custom_command(OUTPUT windows_engine.exe
    COMMAND ${LEITAI_MINGW} -std=c++20 -Wall -static -s -o windows_engine.exe
            ${CMAKE_CURRENT_SOURCE_DIR}/fakes/windows_engine.cc
    DEPENDS fakes/windows_engine.cc bench/textbook_xiangqi.cc)
  add_custom_target(mingw_build DEPENDS windows_engine.exe)
  add_dependencies(e2e_test mingw_build)
endif()

leitai_test(simulation coordinator_core worker_play)
target_compile_options(simulation_test PRIVATE -O1)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.test.js)
foreach(script ${scripts})
  string(REGEX REPLACE "(.*)/(.*).test.js" "\\1.\\2" name ${script})
  add_test(NAME ${name} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(${name} PROPERTIES TIMEOUT ${timeout} ENVIRONMENT LEITAI_BUILD=${PROJECT_BINARY_DIR})
endforeach()

add_executable(busy_engine bench/busy_engine.cc)
target_link_libraries(busy_engine PRIVATE engine)

add_executable(bare_loop EXCLUDE_FROM_ALL bench/bare_loop.cc)
target_link_libraries(bare_loop PRIVATE job worker_play)

add_executable(load_generator EXCLUDE_FROM_ALL bench/load_generator.cc)
target_link_libraries(load_generator PRIVATE job_spec proto_channel)
target_compile_options(load_generator PRIVATE -O2)
add_executable(long_history EXCLUDE_FROM_ALL bench/long_history.cc)
target_link_libraries(long_history PRIVATE coordinator_core tests_support)
add_executable(forced_wins EXCLUDE_FROM_ALL bench/forced_wins.cc)
target_link_libraries(forced_wins PRIVATE engine_formats tests_support)
target_compile_options(forced_wins PRIVATE -O2)
