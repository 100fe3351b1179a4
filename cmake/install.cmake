# What `cmake --install` and the Debian package hold.
include(GNUInstallDirs)

# The program writes its own manual page and completion script, so they cannot fall behind it.
set(help ${PROJECT_BINARY_DIR}/help)
add_custom_command(OUTPUT ${help}/leitai.1.gz ${help}/leitai
  COMMAND ${CMAKE_COMMAND} -E make_directory ${help}
  COMMAND leitai manual >${help}/leitai.1
  COMMAND gzip -9nf ${help}/leitai.1
  COMMAND leitai completion >${help}/leitai
  DEPENDS leitai)
add_custom_target(help_files ALL DEPENDS ${help}/leitai.1.gz ${help}/leitai)
add_dependencies(programs help_files)

install(TARGETS leitai leitai-xiangqi pbrain-leitai)
install(FILES ${help}/leitai.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${help}/leitai DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY proto/leitai/v1 DESTINATION ${CMAKE_INSTALL_DATADIR}/leitai/proto/leitai)
install(DIRECTORY examples deploy DESTINATION ${CMAKE_INSTALL_DATADIR}/leitai USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES CHANGELOG.md README.md README.zh.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
# Chart.js is built into the program, so its licence goes with it.
find_file(LEITAI_CHART_JS_LICENCE NAMES copyright LICENSE.md NO_DEFAULT_PATH
  PATHS /usr/share/doc/libjs-chart.js ${PROJECT_SOURCE_DIR}/node_modules/chart.js)
if(LEITAI_CHART_JS_LICENCE)
  install(FILES ${LEITAI_CHART_JS_LICENCE} DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright.chart.js)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Leitai project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "tournaments, tests and benchmarks for Xiangqi and Gomoku engines")
set(CPACK_PACKAGE_DESCRIPTION "Leitai plays engines against each other, on one machine or on a cluster.
It rates them, times them at each depth, finds regressions and tunes settings.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, ca-certificates")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bubblewrap, fairy-stockfish, wine")
include(CPack)
