// A test program is a set of named cases. It runs the one that its argument names, prints each
// expectation that does not hold, and fails if there was any.
#pragma once

#include <cstdio>
#include <map>
#include <string>

#include "exception_name.hpp"

namespace expect {

inline std::map<std::string, void (*)()> cases;
inline bool all_held = true;

inline void that(bool held, const std::string& claim, const char* file, int line) {
  if (!held) std::printf("%s:%d: %s\n", file, line, claim.c_str());
  all_held = all_held && held;
}

inline void same(const std::string& found, const std::string& wanted, const char* file, int line) {
  that(found == wanted, '"' + found + "\" is not \"" + wanted + '"', file, line);
}

// "overflow: <message>", or "nothing".
template <class Action>
std::string thrown_by(Action action) {
  try {
    action();
    return "nothing";
  } catch (const std::exception& error) {
    return std::string(exception_name(error)) + ": " + error.what();
  }
}

// The optimiser and the compile-time checks cannot see through this.
template <class T>
T at_run_time(T value) {
  volatile T hidden = value;
  return hidden;
}

}  // namespace expect

int main(int count, char** arguments) {
  if (count != 2) return 2;
  expect::cases.at(arguments[1])();
  return expect::all_held ? 0 : 1;
}

#define TEST_CASE(name)                                                                  \
  void name();                                                                           \
  [[maybe_unused]] const bool name##_listed = expect::cases.emplace(#name, name).second; \
  void name()

#define EXPECT(...) expect::that(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define EXPECT_TEXT(found, wanted) expect::same(found, wanted, __FILE__, __LINE__)
#define EXPECT_THROWS(wanted, ...) \
  expect::same(expect::thrown_by([&] { (void)(__VA_ARGS__); }), wanted, __FILE__, __LINE__)
