# cmake "-DFILES=a.js;b.css" -DOUTPUT=page_files.cc -P embed.cmake
#
# Writes the definition of PageFiles().
foreach(file ${FILES})
  get_filename_component(name ${file} NAME)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "{\"${name}\", \"${bytes}\"sv},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"dashboard/page/page_files.h\"
const std::map<std::string_view, std::string_view>& leitai::PageFiles() {
using namespace std::string_view_literals;
static const std::map<std::string_view, std::string_view> kFiles = {
${entries}};
return kFiles;
}
")
