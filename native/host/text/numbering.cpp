// The rows are taken in rounds. In each, all the threads first look their rows up, while nothing
// changes. The strings that were missing are then added, a shard to a thread. So no lock is needed.
#include "numbering.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>
#include <new>
#include <utility>
#include <vector>

#include "../system/threads.hpp"
#include "string_hash.hpp"
#include "utf8.hpp"

namespace safe_sycl::host {
namespace {

// The rows that a thread takes at a time, and the rows whose cache misses overlap.
constexpr std::size_t stretch_rows = 8192;
constexpr std::size_t block_rows = 128;
constexpr std::size_t stretches_for_a_thread = 8;
constexpr std::size_t longest_string = std::numeric_limits<std::uint32_t>::max();

// The latest short string for each of a few places. Flags, codes and names repeat, and are found
// here several times as fast as in a set.
class RecentStrings {
 public:
  struct Known {
    ShortString text;
    std::uint32_t length = 0;
    std::uint32_t number = 0;
  };

  // An unused place reads as the empty string, whose number is 0.
  Known& place_of(const ShortString& text) {
    constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
    return known_[(text.first + text.second * 31) * odd >> (64 - bits)];
  }

 private:
  static constexpr int bits = 9;
  std::array<Known, std::size_t{1} << bits> known_{};
};

}  // namespace

struct Numbering::Stretch {
  const Unnumbered* part;
  std::size_t first;
  std::span<std::uint32_t> numbers;
};

// Looks up the rows of one stretch.
class Numbering::Finder {
 public:
  Finder(const Numbering& numbering, const Stretch& stretch, bool adds)
      : numbering_(numbering), stretch_(stretch), adds_(adds) {}

  // Gives the strings that have yet to be added.
  std::span<const HashedString> run() {
    std::array<std::string_view, block_rows> room;
    for (std::size_t first = 0; first < stretch_.numbers.size(); first += block_rows) {
      const std::span texts(room.data(), std::min(block_rows, stretch_.numbers.size() - first));
      stretch_.part->locate(stretch_.first + first, texts);
      find_in_set(find_in_recent(texts, stretch_.numbers.data() + first));
    }
    return missing_;
  }

 private:
  // Gives the rows that are left.
  std::span<HashedString> find_in_recent(std::span<const std::string_view> texts,
                                         std::uint32_t* numbers) {
    std::size_t left = 0;
    for (std::size_t i = 0; i < texts.size(); ++i) {
      const std::string_view text = texts[i];
      if (text.size() <= ShortString::most_bytes) {
        const ShortString key(text);
        const RecentStrings::Known& known = recent_.place_of(key);
        if (known.text == key && known.length == text.size()) {
          numbers[i] = known.number;
          continue;
        }
      }
      block_[left++] = {text, 0, numbers + i};
    }
    return {block_.data(), left};
  }

  // Each pass prefetches what the next one reads.
  void find_in_set(std::span<HashedString> rows) {
    const StringHash& hash_of = StringHash::of_process();
    const StringSet& strings = numbering_.strings_;
    for (HashedString& row : rows) strings.prefetch_slot(row.hash = hash_of(row.text));
    for (const HashedString& row : rows) strings.prefetch_entry(row);
    for (const HashedString& row : rows) {
      const std::uint32_t number = number_of(row);
      *row.number = number;
      if (number == unknown && adds_) {
        if (missing_.empty()) missing_.reserve(stretch_.numbers.size());
        missing_.push_back(row);
      } else if (row.text.size() <= ShortString::most_bytes) {
        const ShortString key(row.text);
        recent_.place_of(key) = {key, static_cast<std::uint32_t>(row.text.size()), number};
      }
    }
  }

  [[nodiscard]] std::uint32_t number_of(const HashedString& row) const {
    if (row.text.empty()) return 0;
    if (row.text.size() > longest_string) throw std::bad_alloc();
    const std::uint32_t found = numbering_.strings_.find(row);
    const bool is_trusted = stretch_.part->is_wtf8 || (found != 0 && !numbering_.has_halves_);
    if (!is_trusted && !is_utf8(row.text)) return invalid;
    return found != 0 ? found : unknown;
  }

  const Numbering& numbering_;
  const Stretch& stretch_;
  const bool adds_;
  RecentStrings recent_;
  std::array<HashedString, block_rows> block_{};
  List<HashedString> missing_;
};

void Numbering::number(std::span<const Unnumbered> parts, bool adds, const Task& task) {
  if (is_spoiled_) throw std::bad_alloc();
  std::vector<Stretch> round;
  std::size_t rows = 0;
  const std::size_t most_rows = stretch_rows * stretches_for_a_thread * thread_limit();
  for (const Unnumbered& part : parts) {
    for (std::size_t first = 0; first < part.numbers.size() && !task.is_cancelled();) {
      // The first rounds are short, since all their rows are missing, however few strings differ.
      const std::size_t wanted = std::clamp<std::size_t>(rows_seen_, 512, most_rows);
      const std::size_t count = std::min({part.numbers.size() - first, stretch_rows, wanted});
      round.push_back({&part, first, part.numbers.subspan(first, count)});
      first += count;
      rows += count;
      if (rows < wanted) continue;
      run_round(std::exchange(round, {}), adds, task);
      rows_seen_ += std::exchange(rows, 0);
    }
  }
  run_round(round, adds, task);
  rows_seen_ += rows;
}

void Numbering::run_round(std::span<const Stretch> round, bool adds, const Task& task) {
  std::vector<StringSet::Additions> additions(round.size());
  std::atomic<bool> has_halves = has_halves_;
  task.for_each(round.size(), [&](std::size_t i) {
    Finder finder(*this, round[i], adds);
    const std::span<const HashedString> missing = finder.run();
    additions[i] = StringSet::Additions(missing);
    if (round[i].part->is_wtf8 && !std::ranges::all_of(missing, is_utf8, &HashedString::text)) {
      has_halves = true;
    }
  });
  has_halves_ = has_halves;
  is_spoiled_ = true;
  strings_.add(additions);
  is_spoiled_ = false;
}

}  // namespace safe_sycl::host
