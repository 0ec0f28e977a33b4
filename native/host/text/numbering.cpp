// The rows are taken in rounds. In each, all the threads first look their rows up, while nothing
// changes. The strings that were missing are then added, a set to a thread. So no lock is needed.
#include "numbering.hpp"

#include <algorithm>
#include <new>
#include <numeric>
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
// Fewer strings than this are added sooner than another thread could wake.
constexpr std::size_t least_shared = 4096;

struct Missing {
  std::string_view text;
  std::uint64_t hash;
  std::uint32_t row;
  StringSet::Entry entry;
};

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
  List<Missing> missing{};                              // in the order of their sets
  std::array<std::uint32_t, set_count + 1> starts{};  // of each set's, among those
  bool has_halves = false;

  std::span<Missing> missing_from(std::size_t set) {
    return std::span(missing).subspan(starts[set], starts[set + 1] - starts[set]);
  }
};

// Looks up the rows of one stretch.
class Numbering::Finder {
 public:
  Finder(const Numbering& numbering, Stretch& stretch, bool adds)
      : numbering_(numbering), stretch_(stretch), adds_(adds) {}

  void run() {
    std::array<std::string_view, block_rows> room;
    for (std::size_t first = 0; first < stretch_.numbers.size(); first += block_rows) {
      const std::span texts(room.data(), std::min(block_rows, stretch_.numbers.size() - first));
      stretch_.part->locate(stretch_.first + first, texts);
      find_in_sets(find_in_recent(texts, first));
    }
    sort_by_set();
  }

 private:
  // Gives the rows that are left.
  std::span<Missing> find_in_recent(std::span<const std::string_view> texts, std::size_t first) {
    std::uint32_t* const numbers = stretch_.numbers.data() + first;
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
      block_[left].text = text;
      block_[left++].row = static_cast<std::uint32_t>(first + i);
    }
    return {block_.data(), left};
  }

  // Each pass prefetches what the next one reads.
  void find_in_sets(std::span<Missing> rows) {
    const StringHash& hash_of = StringHash::of_process();
    const auto& sets = numbering_.sets_;
    for (Missing& row : rows) {
      row.hash = hash_of(row.text);
      sets[set_of(row.hash)].prefetch_slot(static_cast<std::uint32_t>(row.hash));
    }
    for (const Missing& row : rows) {
      sets[set_of(row.hash)].prefetch_entry(static_cast<std::uint32_t>(row.hash), row.text.size());
    }
    for (const Missing& row : rows) {
      const std::uint32_t number = number_of(row);
      stretch_.numbers[row.row] = number;
      if (number == unknown && adds_) {
        note_missing(row);
      } else if (row.text.size() <= ShortString::most_bytes) {
        const ShortString key(row.text);
        recent_.place_of(key) = {key, static_cast<std::uint32_t>(row.text.size()), number};
      }
    }
  }

  [[nodiscard]] std::uint32_t number_of(const Missing& row) const {
    if (row.text.empty()) return 0;
    const StringSet& set = numbering_.sets_[set_of(row.hash)];
    const StringSet::Entry entry = set.find(row.text, static_cast<std::uint32_t>(row.hash));
    const bool is_known = entry != StringSet::none;
    const bool is_trusted = stretch_.part->is_wtf8 || (is_known && !numbering_.has_halves_);
    if (!is_trusted && !is_utf8(row.text)) return invalid;
    return is_known ? set.number_at(entry) : unknown;
  }

  void note_missing(const Missing& row) {
    if (stretch_.part->is_wtf8 && !is_utf8(row.text)) stretch_.has_halves = true;
    if (missing_.empty()) missing_.reserve(stretch_.numbers.size() - row.row);
    missing_.push_back(row);
    ++stretch_.starts[set_of(row.hash) + 1];
  }

  void sort_by_set() {
    std::partial_sum(stretch_.starts.begin(), stretch_.starts.end(), stretch_.starts.begin());
    auto next = stretch_.starts;
    stretch_.missing.resize(missing_.size());
    for (const Missing& row : missing_) stretch_.missing[next[set_of(row.hash)]++] = row;
  }

  const Numbering& numbering_;
  Stretch& stretch_;
  const bool adds_;
  RecentStrings recent_;
  std::array<Missing, block_rows> block_{};
  List<Missing> missing_;
};

void Numbering::number(std::span<const Unnumbered> parts, bool adds, const Task& task) {
  std::vector<Stretch> round;
  std::size_t rows = 0;
  const auto run_round = [&] {
    task.for_each(round.size(), [&](std::size_t i) { Finder(*this, round[i], adds).run(); });
    if (!task.is_cancelled()) add_missing(round);
    rows_seen_ += std::exchange(rows, 0);
    round.clear();
  };
  const std::size_t most_rows = stretch_rows * stretches_for_a_thread * thread_limit();
  for (const Unnumbered& part : parts) {
    for (std::size_t first = 0; first < part.numbers.size() && !task.is_cancelled();) {
      // The first rounds are short, since all their rows are missing, however few strings differ.
      const std::size_t wanted = std::clamp<std::size_t>(rows_seen_, 512, most_rows);
      const std::size_t count = std::min({part.numbers.size() - first, stretch_rows, wanted});
      round.push_back({&part, first, part.numbers.subspan(first, count)});
      first += count;
      if ((rows += count) >= wanted) run_round();
    }
  }
  run_round();
}

void Numbering::add_missing(std::span<Stretch> round) {
  std::size_t count = 0;
  for (const Stretch& stretch : round) {
    count += stretch.missing.size();
    has_halves_ |= stretch.has_halves;
  }
  if (count == 0) return;
  const std::size_t threads = count >= least_shared ? thread_limit() : 1;

  for_each_task(set_count, threads, [&](std::size_t set) {
    for (Stretch& stretch : round) {
      const std::span<Missing> rows = stretch.missing_from(set);
      for (const Missing& row : rows) {
        __builtin_prefetch(row.text.data());
        sets_[set].prefetch_slot(static_cast<std::uint32_t>(row.hash));
      }
      for (Missing& row : rows) {
        row.entry = sets_[set].add(row.text, static_cast<std::uint32_t>(row.hash));
      }
    }
  });

  // Each set's new strings get a run of numbers.
  std::array<std::size_t, set_count + 1> starts{size()};
  for (std::size_t set = 0; set < set_count; ++set) {
    starts[set + 1] = starts[set] + sets_[set].size() - numbered_[set].count;
  }
  if (starts.back() > invalid) throw std::bad_alloc();
  places_.resize(starts.back() - 1);

  for_each_task(set_count, threads, [&](std::size_t set) {
    StringSet& strings = sets_[set];
    StringSet::Entry entry = numbered_[set].next;
    for (std::size_t number = starts[set]; number < starts[set + 1]; ++number) {
      strings.set_number(entry, static_cast<std::uint32_t>(number));
      places_[number - 1] = {static_cast<std::uint32_t>(set), entry};
      entry = strings.after(entry);
    }
    numbered_[set] = {entry, strings.size()};
    for (Stretch& stretch : round) {
      for (const Missing& row : stretch.missing_from(set)) {
        stretch.numbers[row.row] = strings.number_at(row.entry);
      }
    }
  });
}

std::size_t Numbering::weight() const {
  return std::accumulate(sets_.begin(), sets_.end(), std::size_t{0},
                         [](std::size_t sum, const StringSet& set) { return sum + set.bytes(); });
}

}  // namespace safe_sycl::host
