set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

set(services leitai/v1/control leitai/v1/fleet)
set(messages leitai/v1/admin leitai/v1/job leitai/v1/record leitai/v1/report leitai/store/v1/tally
             leitai/store/v1/unparsed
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

leitai_library(. SOURCES ${message_sources} USES protobuf::libprotobuf)
target_include_directories(proto SYSTEM PUBLIC ${generated})
add_dependencies(proto proto_sources)
# Generated files use the same private names.
set_target_properties(proto PROPERTIES UNITY_BUILD OFF)

add_library(proto_services STATIC ${service_sources})
target_link_libraries(proto_services PUBLIC proto gRPC::grpc++)

leitai_library(wire USES proto engine base_system)
target_compile_definitions(proto_wire PRIVATE LEITAI_VERSION="${PROJECT_VERSION}")

leitai_library(channel USES proto_wire proto_services)
