#include "output/tables/output_set.h"

#include <fstream>
#include <map>

#include "files/small_file.h"
#include "files/temporary_file.h"
#include "support/csv.h"

namespace twofold::csv_test {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;

class Outputs : public testing::Test {
 protected:
  void SetUp() override {
    fs::create_directory(folder_);
    fs::current_path(folder_);
  }
  void TearDown() override {
    fs::current_path(before_);
    fs::remove_all(folder_);
  }

  static void Put(const fs::path& path, const std::string& text) { std::ofstream(path) << text; }

  static Files Listing() {
    Files files;
    for (const auto& entry : fs::recursive_directory_iterator(".")) {
      files[entry.path().lexically_normal()] =
          entry.is_directory() ? "/" : ReadSmallFile(entry, 1 << 20);
    }
    return files;
  }

 private:
  fs::path before_ = fs::current_path();
  fs::path folder_ = HiddenName(fs::temp_directory_path());
};

TEST_F(Outputs, AppearOnlyAtCommit) {
  const std::string large(100'000, 'x');
  OutputSet outputs({}, /*force=*/false);
  StagedFile& file = outputs.Stage("a");
  file.Write("1");
  file.Write(large);
  file.Write("2");
  Put(outputs.Stage("b").Path(), "by a library");
  EXPECT_FALSE(fs::exists("a") || fs::exists("b"));
  outputs.Commit();
  EXPECT_EQ(Listing(), (Files{{"a", "1" + large + "2"}, {"b", "by a library"}}));
}

TEST_F(Outputs, LeaveNothingWithoutCommit) {
  Put("a", "old");
  {
    OutputSet outputs({}, /*force=*/true);
    Put(outputs.Stage("a").Path(), "new");
    Put(outputs.StageFolder("d") / "t", "new");
  }
  EXPECT_EQ(Listing(), (Files{{"a", "old"}}));
}

TEST_F(Outputs, AreTakenBackWhenALaterOneFails) {
  Put("a", "old");
  {
    OutputSet outputs({}, /*force=*/true);
    for (const char* name : {"a", "b", "c"}) outputs.Stage(name).Write("new");
    fs::create_directory("c");
    ErrorOf(ErrorKind::kSystem, [&] { outputs.Commit(); });
  }
  EXPECT_EQ(Listing(), (Files{{"a", "old"}, {"c", "/"}}));
}

TEST_F(Outputs, DoNotAppearWhenADeviceIsFull) {
  if (!fs::exists("/dev/full")) GTEST_SKIP() << "there is no /dev/full";
  OutputSet outputs({}, /*force=*/false);
  outputs.Stage("a").Write("new");
  outputs.Stage("/dev/full").Write("new");
  EXPECT_TRUE(Has(ErrorOf(ErrorKind::kSystem, [&] { outputs.Commit(); }), "/dev/full"));
  EXPECT_FALSE(fs::exists("a"));
}

TEST_F(Outputs, ReplaceOnlyWithForce) {
  Put("a", "old");
  OutputSet outputs({}, /*force=*/false);
  EXPECT_TRUE(Has(ErrorOf(ErrorKind::kUsage, [&] { outputs.Stage("a"); }), "--force"));
  outputs.Stage("b").Write("new");
  Put("b", "somebody else's");
  ErrorOf(ErrorKind::kSystem, [&] { outputs.Commit(); });
  EXPECT_EQ(ReadSmallFile("b", 99), "somebody else's");
}

TEST_F(Outputs, AreNeverAnInputOrEachOther) {
  fs::create_directories("top/tables");
  Put("in", "raw");
  Put("top/tables/t", "raw");
  fs::create_symlink("in", "soft");
  fs::create_hard_link("in", "hard");
  fs::create_symlink("out", "dangling");
  OutputSet outputs({"in", "top/tables"}, /*force=*/true);
  outputs.Stage("out");
  for (const char* name :
       {"in", "top/../in", "soft", "hard", "top/tables/t", "./out", "dangling"}) {
    ErrorOf(ErrorKind::kUsage, [&] { outputs.Stage(name); });
  }
  for (const char* name : {"top/tables/", "top", "."}) {
    ErrorOf(ErrorKind::kUsage, [&] { outputs.StageFolder(name); });
  }
}

TEST_F(Outputs, KeepLinksAndPermissionsAndHideSecrets) {
  Put("a", "old");
  Put("key", "old");
  fs::permissions("a", static_cast<fs::perms>(0640));
  fs::create_symlink("a", "link");
  OutputSet outputs({}, /*force=*/true);
  outputs.Stage("link").Write("new");
  outputs.Stage("key", /*secret=*/true).Write("k");
  outputs.Commit();
  EXPECT_EQ(Listing(), (Files{{"a", "new"}, {"key", "k"}, {"link", "new"}}));
  EXPECT_EQ(fs::status("a").permissions(), static_cast<fs::perms>(0640));
  EXPECT_EQ(fs::status("key").permissions(), static_cast<fs::perms>(0600));
}

TEST_F(Outputs, FillAFolderWithoutDeletingOtherFiles) {
  for (const std::string text : {"first", "second"}) {
    OutputSet outputs({}, /*force=*/text == "second");
    const fs::path staged = outputs.StageFolder("d/");
    Put(staged / "t", text);
    outputs.Stage(staged / "u").Write(text);
    outputs.Stage("d/receipt").Write(text);
    outputs.Commit();
    if (text == "first") Put("d/notes", "mine");
  }
  EXPECT_EQ(Listing(), (Files{{"d", "/"},
                              {"d/notes", "mine"},
                              {"d/receipt", "second"},
                              {"d/t", "second"},
                              {"d/u", "second"}}));
  ErrorOf(ErrorKind::kUsage, [] { OutputSet({}, /*force=*/false).StageFolder("d"); });
}

}  // namespace
}  // namespace twofold::csv_test
