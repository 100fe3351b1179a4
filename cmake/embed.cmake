# cmake -DFOLDER=web -DCHART_JS=chart.min.js -DOUTPUT=web_files.cc -P embed.cmake
#
# Writes the definition of WebFiles().
function(add_entry name file)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  set(entries "${entries}{\"${name}\", \"${bytes}\"sv},\n" PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*.html ${FOLDER}/*.css ${FOLDER}/*.js ${FOLDER}/*.svg)
foreach(name ${names})
  add_entry(${name} ${FOLDER}/${name})
endforeach()
add_entry(chart.min.js ${CHART_JS})

file(WRITE ${OUTPUT} "#include \"cli/dashboard/web_files.h\"
const std::map<std::string_view, std::string_view>& leitai::WebFiles() {
using namespace std::string_view_literals;
static const std::map<std::string_view, std::string_view> kFiles = {
${entries}};
return kFiles;
}
")
