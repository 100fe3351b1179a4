#include "base/text.h"
#include "job/job_file.h"
#include "job/submission.h"
#include "job/versions/engine_names.h"
#include "tests/support/support.h"

namespace leitai::test {
namespace {

std::vector<std::string> NamesOf(const std::vector<std::string>& texts) {
  std::vector<EngineText> engines;
  for (const std::string& text : texts) {
    for (const std::string& one : Must(ExpandSweeps(text)))
      engines.push_back(Must(ParseEngineText(one)));
  }
  return NameEngines(engines);
}

absl::StatusOr<Submission> SubmissionOf(const WrittenJob& file) {
  ProgramSources sources;
  return ReadSubmission(*file.kind, {file.arguments, sources});
}

absl::StatusOr<Submission> SubmissionOf(std::string_view toml,
                                        const std::string& path = "job.toml") {
  ASSIGN_OR_RETURN(const WrittenJob file, ParseJobFile(toml, path));
  return SubmissionOf(file);
}

std::string Canonical(const Submission& submission) {
  return submission.spec.DebugString() + std::to_string(submission.book.size());
}

TEST(EngineText, SweepsExpandAsAShellWouldWithinALimit) {
  EXPECT_THAT(
      Must(ExpandSweeps("e,a={1,2},b={x,{y,z}}")),
      ElementsAre("e,a=1,b=x", "e,a=1,b=y", "e,a=1,b=z", "e,a=2,b=x", "e,a=2,b=y", "e,a=2,b=z"));
  EXPECT_THAT(Must(ExpandSweeps(R"(e,d={3..1},x={k},y=\{1\,2\})")),
              ElementsAre(HasSubstr("d=3,x={k}"), HasSubstr("d=2"), HasSubstr("d=1")));
  EXPECT_THAT(ErrorOf(ExpandSweeps("e,d={1..999999999999}")), HasSubstr("limit of 256"));
  EXPECT_THAT(ErrorOf(ExpandSweeps("e,d={1,2")), HasSubstr("never closed"));
}

TEST(EngineText, AnEmptyValueBesideAPathIsNamed) {
  EXPECT_THAT(NamesOf({"e,net=/a/b.nnue", "e,net="}), ElementsAre("e,net=b.nnue", "e,net="));
}

TEST(EngineText, MemoryIsTheHashTableOfABuiltinEngineThatHasOne) {
  const Submission submission = Must(SubmissionOf(
      "depth = 1\neach = ['memory=32MB']\nengines = ['modern', 'modern,hash=2', 'classic']"));
  std::vector<std::string> sizes;
  for (const v1::Engine& engine : submission.spec.engines()) {
    for (const v1::Setting& setting : engine.settings())
      sizes.push_back(setting.name() + setting.value());
  }
  EXPECT_THAT(sizes, ElementsAre("hash32", "hash2"));
}

TEST(EngineText, EscapesRoundTrip) {
  const EngineText engine =
      Must(ParseEngineText(R"(a\,b, Depth=3,arg=x\,y=z,Skill Level=c:\dir\\)"));
  EXPECT_EQ(engine.source, "a,b");
  EXPECT_THAT(engine.pairs, ElementsAre(EnginePair{"depth", "3"}, EnginePair{"arg", "x,y=z"},
                                        EnginePair{"Skill Level", R"(c:\dir\)"}));
  EXPECT_EQ(Must(ParseEngineText(engine.ToString())).pairs, engine.pairs);
  EXPECT_THAT(ErrorOf(ParseEngineText("e,threats")), HasSubstr("not key=value"));
  EXPECT_THAT(ErrorOf(ParseEngineText("e,a=1,A=2")), HasSubstr("twice"));
}

TEST(EngineNames, ShowWhatDiffers) {
  EXPECT_THAT(NamesOf({"classic,depth=3", "classic,depth=3,threats=on",
                       "/usr/games/fsf,proto=uci,depth=3"}),
              ElementsAre("classic", "classic,threats=on", "fsf"));
  EXPECT_THAT(NamesOf({"classic,history=on,depth={3,4}", "random", "runs,name=mine"}),
              ElementsAre("classic,depth=3", "classic,depth=4", "random", "mine"));
  EXPECT_THAT(
      NamesOf({"/src/{old,new}/bin/eng", "/x/net,file.Net=/nets/{a,b}.bin"}),
      ElementsAre("old/bin/eng", "new/bin/eng", "net,file.Net=a.bin", "net,file.Net=b.bin"));
}

TEST(WrittenJob, TablesListsAndLetterCaseAllMeanTheSame) {
  const std::string plain = Canonical(Must(SubmissionOf(R"(
    games = 10
    max_plies = 90
    engines = ["classic,depth=2,threats={off,on}", "random"])")));
  EXPECT_EQ(Canonical(Must(SubmissionOf(R"(
    KIND = "Match"  # a comment
    Game = "XIANGQI"
    Games = "10"
    Max-Plies = 90
    [[Engines]]
    Engine = "Classic"
    Depth = 2
    threats = ["off", "on"]
    [[Engines]]
    engine = "random")"))),
            plain);
}

TEST(WrittenJob, AnEnginesOwnLimitsBeatEachAndTheJobs) {
  const v1::JobSpec spec = Must(SubmissionOf(R"(
    depth = 1
    tc = 5
    each = { depth = 2, history = false }
    engines = ["classic", "classic,depth=3,tc=none"])"))
                               .spec;
  EXPECT_EQ(spec.engines(0).limits().depth(), 2);
  EXPECT_EQ(spec.engines(0).limits().time_control().base().seconds(), 5);
  EXPECT_EQ(spec.engines(1).limits().ShortDebugString(), "depth: 3");
  EXPECT_EQ(spec.engines(1).settings(0).name(), "history");
}

TEST(WrittenJob, PathsStartFromItsFolderAndAPrintedFileMeansTheSameAnywhere) {
  const Scratch scratch;
  scratch.WriteScript("bin/e,1", "");
  scratch.Write("net.bin", "weights");
  scratch.Write("book.epd", "h2e2\nb2e2\n");
  const std::string text = R"(
    seed = 5
    name = 'say "hi" 擂台'
    gauntlet = true
    movetime = "10ms"
    openings = "book.epd"
    engines = [{ engine = 'bin/e\,1', file.Net = "net.bin", arg = ["-a", "{x,y"] }, "random"])";
  const WrittenJob file = Must(ParseJobFile(text, scratch.Path("job.toml")));
  const Submission submission = Must(SubmissionOf(file));
  const v1::Program& program = submission.spec.engines(0).program();
  EXPECT_EQ(program.files(0).path(), scratch.Path("net.bin"));
  EXPECT_THAT(program.arguments(), ElementsAre("-a", "{x,y"));
  EXPECT_EQ(
      Canonical(Must(SubmissionOf(Must(JobFileText(*file.kind, file.arguments)), "/other/j.toml"))),
      Canonical(submission));
}

TEST(WrittenJob, AnErrorNamesTheLineAndTheCause) {
  for (const auto& [text, error] : std::map<std::string, std::string>{
           {"\ngmes = 3", "job.toml:2: a tournament job has no key 'gmes'; did you mean 'games'?"},
           {"games = ", "job.toml:1:"},
           {"kind = 'duel'", "job.toml:1: kind: there is no kind of job 'duel'"},
           {"games = 2\nGames = 4", "job.toml:2: Games: this is given twice"},
           {"games = [[1, 2]]", "job.toml:1: games: this must be one value"},
           {"engines = ['runs', 'patterns']\ngames = -2",
            "job.toml:2: games: '-2' is not a whole number"},
           {"engines = ['runs']\ntc = '10+'", "job.toml:2: tc: '10+' is not a time control"},
           {"engines = [\n'random',\n'classic,threat=on']",
            "job.toml:3: engines: classic has no setting 'threat'"},
           {"[[engines]]\ndepth = 1", "job.toml:1: engines: an engine's table"},
           {"game = 'xiangqi'\nsize = 20", "job.toml:2: size: this is not an option of xiangqi"},
           {"a = " + std::string(100'000, '['), "job.toml:1:"},
           {"a" + Join(std::vector<std::string>(100'000), ".a") + " = 1", "limited to 500 dots"}}) {
    EXPECT_THAT(ErrorOf(SubmissionOf(text)), HasSubstr(error));
  }
}

TEST(WrittenJob, IsReadHoweverItWasSaved) {
  const Scratch scratch;
  std::string utf16 = "\xFF\xFE";
  for (const char c : std::string("games = 6\r\n\r\nengines = ['runs', 'patterns']"))
    utf16 += {c, '\0'};
  const WrittenJob file = Must(ReadJobFile(scratch.Write("job.toml", utf16)));
  EXPECT_EQ(Must(SubmissionOf(file)).spec.tournament().pairs(), 3);
}

}  // namespace
}  // namespace leitai::test
