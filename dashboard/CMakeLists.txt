leitai_library(server USES coordinator_core HIDES PkgConfig::httplib PkgConfig::prometheus)

# The page is built into the program: one script for the dashboard, and one for HTML reports.
set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
set(bundles ${CMAKE_CURRENT_BINARY_DIR}/bundles)
set(embedded ${PROJECT_BINARY_DIR}/generated/page_files.cc)
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS ${page}/*.js)
file(GLOB files CONFIGURE_DEPENDS ${page}/*.html ${page}/*.css ${page}/*.svg)
add_custom_command(OUTPUT ${bundles}/app.js ${bundles}/report.js
  COMMAND ${LEITAI_ESBUILD} app.js report.js --bundle --charset=utf8 --log-level=warning
          --outdir=${bundles}
  WORKING_DIRECTORY ${page}
  DEPENDS ${scripts})
list(APPEND files ${bundles}/app.js ${bundles}/report.js ${LEITAI_CHART_JS})
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DOUTPUT=${embedded}
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${files} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  VERBATIM)
leitai_library(page SOURCES ${embedded})

leitai_library(routes USES dashboard_server coordinator_client HIDES dashboard_page)
leitai_optimize_less(dashboard_routes)
