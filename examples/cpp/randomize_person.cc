// Turns one person's answers into a report, as their own device would.

#include <twofold/device.h>

#include <fstream>
#include <iostream>
#include <sstream>

int main(int argc, char** argv) {
  const std::ifstream file(argc > 1 ? argv[1] : "");
  if (!file || argc % 2 != 0) {
    std::cerr << "usage: randomize_person PLAN COLUMN VALUE [COLUMN VALUE]...\n";
    return 2;
  }
  std::ostringstream plan;
  plan << file.rdbuf();
  twofold::Values answers;
  for (int i = 2; i < argc; i += 2) answers[argv[i]] = argv[i + 1];

  try {
    // The device sets its own limit, so whoever wrote the plan need not be trusted.
    const twofold::Randomizer randomizer(plan.str(), /*max_epsilon=*/4);
    std::cout << randomizer.Report(answers);
    std::cerr << "This report spends ε = " << randomizer.epsilon() << ".\n";
  } catch (const twofold::Error& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
