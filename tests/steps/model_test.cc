#include "steps/restore/column_draw.h"
#include "steps/restore/regressions.h"
#include "support/plans.h"

namespace twofold {
namespace {

/// A model that is no mixture: every column has the chances 1 : 2 : 5. It counts its predictions.
class FixedModel final : public Model {
 public:
  explicit FixedModel(int& predictions) : predictions_(predictions) {}

  [[nodiscard]] std::unique_ptr<Predictor> PredictorOf(const Reports&, size_t,
                                                       size_t rows) const override {
    return std::make_unique<Tile>(rows, predictions_);
  }

 private:
  struct Tile final : Predictor {
    Tile(size_t people, int& count) : rows(people), predictions(count) {}
    void Predict(size_t, const KnownCodes&, float* chances) override {
      ++predictions;
      for (size_t row = 0; row < rows; ++row)
        std::ranges::copy(std::array<float, kLaneStep>{1, 2, 5}, chances + row * kLaneStep);
    }
    void Observe(size_t, const KnownCodes&) override {}

    size_t rows;
    int& predictions;
  };
  int& predictions_;
};

TEST(Regressions, MaskAndWeighTheChancesOfAnyModel) {
  Schema schema = SchemaOfSizes({3, 3});
  schema.columns[0].role = Role::kKeep;
  schema.forbid.push_back({{{0, {1}}, {1, {2}}}});
  const Regression regression{1, {{{}, {std::log(4.0F), 0, 0}}}, /*power=*/1};
  int predictions = 0;
  Regressions model(std::make_unique<FixedModel>(predictions), schema, {&regression, 1});
  const Reports people{.folds = {0, 0}, .kept_codes = {2, {{0, 1}, {}}}};
  ColumnDraw draw(model, schema, people);
  const auto chances = [&] {
    const float* logarithms = draw.LogChances(1);
    std::vector<long> thousandths;
    for (const size_t i : {0, 1, 2, 8, 9, 10})
      thousandths.push_back(std::lround(1000 * std::exp(logarithms[i])));
    return thousandths;
  };

  model.Unset(1);
  EXPECT_EQ(chances(), (std::vector<long>{1000, 2000, 5000, 1000, 2000, 0}));
  model.Set(regression);
  // These are 4 : 2 : 5, and 4 : 2 for the person to whom the rule applies.
  EXPECT_EQ(chances(), (std::vector<long>{364, 182, 455, 667, 333, 0}));
  EXPECT_EQ(predictions, 1);
}

}  // namespace
}  // namespace twofold
