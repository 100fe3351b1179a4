// A program that comes without a profile gets the one that the first worker finds.
#include "tests/coordinator/dispatcher_fixture.h"

namespace leitai::test {
namespace {

class Examinations : public DispatcherTest {
 protected:
  Examinations() {
    Submit(fmt::format(R"(engines {{ name: "c" limits {{ depth: 1 }}
                                     program {{ file {{ path: "/engine" sha256: "{}" }} }} }})",
                       std::string(64, 'a')));
  }

  // A worker joins, and says that the program searches so and reads this file. Gives what it hears.
  v1::WorkResponse Report(WorkerId id, const std::string& search,
                          const std::string& path = "/net") {
    const auto link = std::make_shared<FakeLink>();
    dispatcher_->sessions().Connect(id, link, now_);
    v1::WorkRequest request;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(
        fmt::format(R"(hello {{ protocol_version: {} name: "w{}" slots: 1 }}
                       answers {{ job: {} kind: ANSWER_KIND_ACCEPTED examinations {{
                         engine: 2 profile {{ protocol: "gomocup" search: "{}" }}
                         found {{ files_stay: true files {{ path: "{}" sha256: "{}" }} }} }} }})",
                    kProtocolVersion, id, kKey, search, path, std::string(64, 'b')),
        &request));
    dispatcher_->sessions().Receive(id, request.SerializeAsString(), now_);
    Pass(100ms);
    return link->received;
  }
};

TEST_F(Examinations, TheFirstIsStoredAndAWorkerThatFoundOtherwiseIsOfferedThatOne) {
  const std::string before = Stored().spec().engines(2).version();
  EXPECT_THAT(Report(1, "h8").leases(), Not(IsEmpty()));
  EXPECT_EQ(Stored().spec().engines(2).profile().search(), "h8");
  EXPECT_NE(Stored().spec().engines(2).version(), before);
  Restart();
  const v1::WorkResponse other = Report(2, "a1");
  EXPECT_THAT(other.leases(), IsEmpty());
  EXPECT_THAT(other.closed_jobs(), ElementsAre(kKey));
  EXPECT_EQ(other.offers().rbegin()->spec().engines(2).profile().search(), "h8");
  EXPECT_THAT(Report(3, "h8", "/other").leases(), IsEmpty());
  EXPECT_THAT(Report(4, "h8").leases(), Not(IsEmpty()));
}

TEST_F(Examinations, OneThatWouldMakeTheJobUnreadableIsNotStored) {
  EXPECT_THAT(Report(1, "h8", "relative").leases(), IsEmpty());
  EXPECT_FALSE(Stored().spec().engines(2).has_profile());
}

}  // namespace
}  // namespace leitai::test
