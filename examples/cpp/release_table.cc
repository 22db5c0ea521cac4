// Releases a table at ε = 4 per person.

#include <twofold/release.h>

#include <iostream>

namespace {

/// The library never prints. Its warnings are for the operator, and must not be published.
class PrintWarnings : public twofold::Monitor {
 public:
  void Warn(std::string_view message) override { std::cerr << "warning: " << message << '\n'; }
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "usage: release_table INPUT SCHEMA OUTPUT\n";
    return 2;
  }
  try {
    twofold::ReleaseOptions options;
    options.budget.epsilon = 4;
    options.schema = argv[2];
    PrintWarnings monitor;
    std::cout << twofold::Release(argv[1], argv[3], options, monitor).summary;
  } catch (const twofold::Error& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
