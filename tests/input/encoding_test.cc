#include <iconv.h>

#include "formats/limits.h"
#include "support/csv.h"

namespace twofold::csv_test {
namespace {

std::string Encode(std::string text, const char* encoding) {
  std::string encoded(4 * text.size(), '\0');
  char* in = text.data();
  char* out = encoded.data();
  size_t left = text.size();
  size_t room = encoded.size();
  iconv_t converter = iconv_open(encoding, "UTF-8");
  EXPECT_EQ(iconv(converter, &in, &left, &out, &room), 0);
  iconv_close(converter);
  encoded.resize(encoded.size() - room);
  return encoded;
}

void ExpectDetected(const std::string& text, const char* encoding) {
  const Table table = Read(Encode(text, encoding));
  EXPECT_EQ(table.names, Read(text).names) << encoding << ": " << table.notes;
  EXPECT_EQ(table.rows, Read(text).rows) << encoding << ": " << table.notes;
}

TEST(Encoding, IsGuessedForADraftFromAFewLabels) {
  ExpectDetected("性别,地区,年龄\n男性,东南部,1\n女性,西北部,2\n", "GBK");
  ExpectDetected("姓名,年龄\n王𠮷祥,1\n李小明,2\n张伟,3\n刘洋,4\n", "GB18030");
  ExpectDetected("town,n\nSète,1\n", "CP1252");
  ExpectDetected("Größe,n\ngroß,1\nMüller’s – 5 €,2\n", "CP1252");
  ExpectDetected("região,n\nSão Paulo,1\nConceição,2\n¿Qué?,3\n", "CP1252");
  ExpectDetected("cinsiyet,şehir,yaş\nkadın,İzmir,1\nerkek,Muğla,2\n", "CP1254");
  ExpectDetected("φύλο,πόλη,ηλικία\nγυναίκα,Αθήνα,1\nάνδρας,Θεσσαλονίκη,2\n", "CP1253");
  ExpectDetected("пол,город,возраст\nмужской,Москва,1\nженский,Новосибирск,2\n", "CP1251");
  ExpectDetected("pohlaví,město,věk\nmuž,České Budějovice,1\nžena,Třebíč,2\nmuž,Plzeň,3\n",
                 "CP1250");
  ExpectDetected("性別,回答,年齢\n男性,はい,1\n女性,いいえ,2\n女性,わからない,3\n", "CP932");
  ExpectDetected("성별,지역,나이\n남자,서울,1\n여자,부산,2\n여자,경기도,3\n", "CP949");
  ExpectDetected("性別,地區,年齡\n男性,台北市,1\n女性,高雄市,2\n女性,新竹,3\n", "BIG5");
}

TEST(Encoding, IsThatOfAByteOrderMark) {
  for (const char* encoding : {"UTF-16", "UTF-32"}) {
    ExpectDetected("a\tb\r\n" + Repeat("é😎\t1\r\n", 20'000), encoding);
  }
}

TEST(Encoding, ThatTheBytesDoNotShowIsReadOnceGiven) {
  for (const auto& [label, encoding] :
       {std::pair("男", "GBK"), std::pair("ně", "CP1250"), std::pair("Sète", "MACINTOSH")}) {
    const std::string bytes = Encode(std::string("a,n\n") + label + ",1\n", encoding);
    EXPECT_EQ(Read(bytes, {.encoding = encoding}).rows[0][0], label);
  }
}

TEST(Encoding, MayShowOnlyLateInTheFile) {
  const Table table = Read("a,b\n" + Repeat("plain text,1\n", 300'000) + "S\xE8te,2\n");
  EXPECT_EQ(table.rows.back()[0], "Sète");
  EXPECT_TRUE(Has(table.notes, "1252"));
}

TEST(Encoding, IsOnlySuggestedUnderASchema) {
  const Schema schema{.columns = {{"a", Role::kKeep}, {"b", Role::kKeep}}};
  for (const size_t plain_rows : {0, 300'000}) {
    const std::string bytes = "a,b\n" + Repeat("plain text,1\n", plain_rows) + "S\xE8te,2\n";
    EXPECT_TRUE(Has(Refusal(bytes, {}, &schema), "--encoding WINDOWS-1252"));
    EXPECT_EQ(Read(bytes, {.encoding = "WINDOWS-1252"}, &schema).rows.back()[0], "Sète");
  }
}

TEST(Encoding, WithoutAMarkUtf16IsAskedFor) {
  const std::string bytes = Encode("a,b\nx,1\n", "UTF-16LE");
  EXPECT_TRUE(Has(Refusal(bytes), "utf-16le"));
  EXPECT_EQ(Read(bytes, {.encoding = "utf-16le"}).rows[0][0], "x");
}

TEST(Encoding, CanBeGiven) {
  EXPECT_EQ(Read("a,b\n\xE8,1\n", {.encoding = "cp1250"}).rows[0][0], "č");
  EXPECT_EQ(Read("a,b\n\xE8,1\n", {.encoding = "latin-1"}).rows[0][0], "è");
  EXPECT_TRUE(Has(Refusal("a,b\n\xE8,1\n", {.encoding = "utf8"}), "line 2"));
  EXPECT_TRUE(Has(Refusal("\xEF\xBB\xBFx\n1\n", {.encoding = "gbk"}), "byte-order mark"));
  ErrorOf(ErrorKind::kUsage, [] { Read("a\n1\n", {.encoding = "klingon"}); });
}

TEST(Encoding, BinaryIsRefused) {
  EXPECT_TRUE(Has(Refusal(std::string("a,b\n1,\0\n", 8)), "line 2"));
  EXPECT_TRUE(Has(Refusal("PK\3\4 and so on"), "a zip archive"));
}

std::string Compressed(Compression compression, std::string_view text) {
  Buffer bytes;
  bytes.Append(text);
  Compress(compression, bytes);
  return std::string(bytes.view());
}

TEST(Compression, DamageIsRefused) {
  for (const Compression compression : {Compression::kGzip, Compression::kZstd}) {
    std::string bytes = Compressed(compression, "a,b\n" + Repeat("1,2\n", 1000));
    EXPECT_EQ(Read(bytes).rows.size(), 1000);
    EXPECT_TRUE(Has(Refusal(bytes.substr(0, bytes.size() - 1)), "ends too soon"));
    bytes[bytes.size() - 3] ^= 1;
    EXPECT_TRUE(Has(Refusal(bytes), "damaged"));
  }
}

TEST(Compression, ExpansionIsLimited) {
  const std::string bomb = Repeat(Compressed(Compression::kZstd, Repeat("1,2\n", 1 << 18)), 300);
  const auto bytes = Decompressed(std::make_unique<MemoryBytes>(bomb), "t.csv.zst");
  std::string piece(kBlockBytes, '\0');
  const auto read_all = [&] {
    while (bytes->Read(piece.data(), piece.size()) > 0) continue;
  };
  EXPECT_TRUE(Has(ErrorOf(ErrorKind::kInput, read_all), "500 times"));
}

}  // namespace
}  // namespace twofold::csv_test
