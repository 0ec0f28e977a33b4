// The row in place n of a sorted sample cannot be before place n of the whole order. So one pass
// keeps the rows up to that one, and only they are sorted. The sample is random, so that no order
// of the input keeps many.
#include "leaders.hpp"

#include <cmath>
#include <cstring>

#include "../../engine/mix.hpp"
#include "../groups/key_hash.hpp"
#include "../system/vectors.hpp"
#include "sorter.hpp"

namespace safe_sycl::host::sorting {
namespace {

void sort_listed(Keys keys, std::size_t rows, List<std::uint32_t>& listed, const Team& team) {
  sort_stretches(keys, rows, {{0, listed.size(), true}}, listed, team);
}

// One row from each of `count` equal runs of the rows.
List<std::uint32_t> sample_of(std::size_t rows, std::size_t count) {
  List<std::uint32_t> sample(count);
  const std::uint64_t seed = hash_seed();
  for (std::size_t i = 0, begin = 0; i < count; ++i) {
    const std::size_t end = (i + 1) * rows / count;
    sample[i] = static_cast<std::uint32_t>(begin + (engine::mix(seed, i) >> 32) % (end - begin));
    begin = end;
  }
  return sample;
}

bool any_up_to(const std::uint64_t* words, std::uint64_t limit, std::size_t rows) {
  std::uint64_t above = 1;
  for (std::size_t i = 0; i < rows; ++i) above &= words[i] > limit ? 1 : 0;
  return above == 0;
}

// Where a row has tied with the limit so far, its sign becomes that of this word's comparison. It
// returns whether any row still ties.
bool compare_with(const std::uint64_t* words, std::uint64_t limit, std::size_t rows,
                  std::int8_t* __restrict signs) {
  std::uint8_t ties = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const auto sign =
        static_cast<std::int8_t>((words[i] > limit ? 1 : 0) - (words[i] < limit ? 1 : 0));
    signs[i] = signs[i] != 0 ? signs[i] : sign;
    ties |= signs[i] == 0 ? 1 : 0;
  }
  return ties != 0;
}

// The last row that is kept.
class Limit {
 public:
  Limit(Keys keys, std::uint32_t row) : keys_(keys), row_(row) {
    Words words;
    for (const KeyWords& key : keys) {
      key.load({1, row}, words);
      for (std::size_t w = 0; w < key.count(); ++w) words_.push_back(words[w][0]);
    }
  }

  void keep(Rows rows, List<std::uint32_t>& kept) const {
    // The first word alone rules out most blocks of this many rows.
    constexpr std::size_t block = 64;
    Words words;
    keys_.front().load(rows, words);
    for (std::size_t i = 0; i < rows.count; i += block) {
      const Rows part = rows.part(i, block);
      if (vectorised<any_up_to>(&words[0][i], words_[0], part.count)) keep_exactly(part, kept);
    }
  }

 private:
  void keep_exactly(Rows rows, List<std::uint32_t>& kept) const {
    Signs signs = compare(rows);
    // A row that ties in every key is kept if it is not after the limit's own.
    const std::size_t ties = std::clamp(row_ + std::size_t{1}, rows.first, rows.first + rows.count);
    for (std::size_t i = 0; i < ties - rows.first; ++i) signs[i] = signs[i] > 0 ? 1 : -1;
    for (std::size_t i = 0; i < rows.count; ++i) {
      const void* const found = std::memchr(&signs[i], -1, rows.count - i);
      if (found == nullptr) return;
      i = static_cast<std::size_t>(static_cast<const std::int8_t*>(found) - signs.data());
      kept.push_back(rows[i]);
    }
  }

  // A key is read only while some row ties.
  [[nodiscard]] Signs compare(Rows rows) const {
    Signs signs{};
    Words words;
    auto limit = words_.begin();
    for (const KeyWords& key : keys_) {
      key.load(rows, words);
      for (std::size_t w = 0; w < key.count(); ++w) {
        if (!vectorised<compare_with>(words[w].data(), *limit++, rows.count, signs.data()))
          return signs;
      }
    }
    return signs;
  }

  Keys keys_;
  std::uint32_t row_;
  std::vector<std::uint64_t> words_;  // those of each key in turn
};

}  // namespace

List<std::uint32_t> leaders(Keys keys, std::size_t rows, std::size_t wanted, const Team& team) {
  // With a sample of this size, about as many rows are kept as it has.
  const double size = std::sqrt(static_cast<double>(rows) * static_cast<double>(wanted));
  List<std::uint32_t> listed = sample_of(rows, static_cast<std::size_t>(size));
  sort_listed(keys, rows, listed, team);
  const Limit limit(keys, listed[wanted - 1]);

  List<List<std::uint32_t>> kept(divide_up(rows, Team::rows_in_piece));
  team.for_each_piece(rows, [&](std::size_t begin, std::size_t end) {
    List<std::uint32_t> own;
    for (std::size_t next = begin; next < end; next += rows_in_load)
      limit.keep(Rows{rows}.part(next, rows_in_load), own);
    kept[begin / Team::rows_in_piece] = std::move(own);
  });
  listed.clear();
  for (const List<std::uint32_t>& own : kept) listed.insert(listed.end(), own.begin(), own.end());
  sort_listed(keys, rows, listed, team);
  return listed;
}

}  // namespace safe_sycl::host::sorting
