// Gives each different string a number, counting from 0, which is the empty string. A program then
// compares and groups the numbers. Which string gets which number is otherwise left open.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "../system/pages.hpp"
#include "string_set.hpp"
#include "task.hpp"

namespace safe_sycl::host {

// Some strings, and where their numbers go.
struct Unnumbered {
  // Fills `texts` with the strings from `first` on.
  std::function<void(std::size_t first, std::span<std::string_view> texts)> locate;
  std::span<std::uint32_t> numbers;
  // They came from JavaScript, and so may have halves of surrogate pairs.
  bool is_wtf8 = false;
};

class Numbering final : public TaskState {
 public:
  static constexpr std::uint32_t unknown = 0xffffffff;
  static constexpr std::uint32_t invalid = 0xfffffffe;  // INVALID_TEXT in lib/columns/strings.ts

  // Unless it `adds` them, strings that have no number yet get `unknown`, and are not kept. Bytes
  // that are not UTF-8 get `invalid`.
  void number(std::span<const Unnumbered> parts, bool adds, const Task& task);

  [[nodiscard]] std::size_t size() const { return places_.size() + 1; }

  std::string_view operator[](std::size_t number) const {
    if (number == 0) return {};
    const Place place = places_[number - 1];
    return sets_[place.set].text_at(place.entry);
  }

  [[nodiscard]] std::size_t weight() const override;

 private:
  // The strings are divided among the sets by their hashes, so that threads can add to different
  // sets at once, and each set's table stays in the cache while it grows.
  static constexpr int set_bits = 5;
  static constexpr std::size_t set_count = std::size_t{1} << set_bits;

  struct Place {
    std::uint32_t set;
    StringSet::Entry entry;
  };

  // How far a set's strings have been given numbers.
  struct Numbered {
    StringSet::Entry next = StringSet::first;
    std::size_t count = 0;
  };

  struct Stretch;
  class Finder;

  static std::size_t set_of(std::uint64_t hash) { return hash >> (64 - set_bits); }

  void add_missing(std::span<Stretch> round);

  std::array<StringSet, set_count> sets_;
  std::array<Numbered, set_count> numbered_;
  List<Place> places_;  // by number, from 1
  std::size_t rows_seen_ = 0;
  // Some string may have half of a surrogate pair, whose bytes no string from outside may match.
  bool has_halves_ = false;
};

}  // namespace safe_sycl::host
