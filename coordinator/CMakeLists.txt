leitai_library(scheduler USES base)
leitai_library(store USES job_spec HIDES PkgConfig::sqlite ZLIB::ZLIB)
# All but the network: it runs, and is tested, without gRPC.
leitai_library(core USES job coordinator_scheduler coordinator_store)
leitai_library(service USES coordinator_core proto_channel HIDES gRPC::grpc++_reflection)
leitai_library(client USES job_spec proto_channel)
leitai_optimize_less(coordinator_client)
