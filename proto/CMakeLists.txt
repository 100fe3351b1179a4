set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

set(services leitai/v1/control leitai/v1/fleet)
set(messages leitai/v1/admin leitai/v1/job leitai/v1/record leitai/v1/report leitai/store/v1/tally
  ${services})
list(TRANSFORM messages APPEND .proto OUTPUT_VARIABLE protos)
list(TRANSFORM messages REPLACE "(.+)" "${generated}/\\1.pb.cc" OUTPUT_VARIABLE message_sources)
list(TRANSFORM services REPLACE "(.+)" "${generated}/\\1.grpc.pb.cc" OUTPUT_VARIABLE service_sources)
set(sources ${message_sources} ${service_sources})
list(TRANSFORM sources REPLACE "\\.cc$" ".h" OUTPUT_VARIABLE headers)

add_custom_command(
  OUTPUT ${sources} ${headers}
  COMMAND protobuf::protoc -I . --cpp_out ${generated} --grpc_out ${generated}
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${protos}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS ${protos})
add_custom_target(proto_sources DEPENDS ${sources})

leitai_library(proto_messages SOURCES ${message_sources} USES protobuf::libprotobuf)
target_include_directories(proto_messages SYSTEM PUBLIC ${generated})
add_dependencies(proto_messages proto_sources)
# Generated files use the same private names.
set_target_properties(proto_messages PROPERTIES UNITY_BUILD OFF)

leitai_library(proto_services SOURCES ${service_sources} USES proto_messages gRPC::grpc++)

leitai_library(wire
  SOURCES wire/convert.cc wire/pins.cc wire/program_check.cc wire/program_files.cc
          wire/secrets.cc wire/setup.cc wire/tokens.cc wire/version.cc
  USES proto_messages engine base_system)
target_compile_definitions(wire PRIVATE LEITAI_VERSION="${PROJECT_VERSION}")

leitai_library(wire_channel SOURCES wire/channel.cc USES wire proto_services)
