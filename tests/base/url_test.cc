#include "base/system/url.h"

#include "tests/support/support.h"

namespace leitai::test {
namespace {

TEST(Url, LosesItsPasswordAndOverHttpItsUserToo) {
  const std::map<std::string, std::string> cases = {
      {"https://me:p@ss@host:8443/a@b.git", "https://host:8443/a@b.git"},
      {"HTTPS://token@host", "HTTPS://host"},
      {"ssh://git:word@host/a", "ssh://git@host/a"},
      {"ssh://git@host/a", "ssh://git@host/a"},
      {"git@host:a/b.git", "git@host:a/b.git"},
      {"see 'http://a:b@c/' and http://d e@f", "see 'http://c/' and http://d e@f"}};
  for (const auto& [text, clean] : cases) EXPECT_EQ(WithoutCredentials(text), clean);
}

TEST(Url, GivesItsCredentialsWithTheirEscapesUndone) {
  const UrlCredentials given = CredentialsIn("https://a%40b:c%2F%zz%4@host:1/x").value();
  EXPECT_EQ(given.origin, "https://host:1");
  EXPECT_EQ(given.user, "a@b");
  EXPECT_EQ(given.password, "c/%zz%4");
  EXPECT_EQ(CredentialsIn("https://token@host").value().password, "");
  EXPECT_FALSE(CredentialsIn("https://host/a@b"));
}

}  // namespace
}  // namespace leitai::test
