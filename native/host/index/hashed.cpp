// Any keys can be indexed by their hashes, in passes in which no two threads write the same memory.
//
// 1. Each block drops the rows that repeat a recent key, so runs and popular keys cost little. It
//    lists the others, as entries, by the shard that their hash picks.
// 2. Each shard takes its entries from all the blocks in order, through a set small enough for the
//    cache, and so learns the first row of each key.
// 3. Each block turns what its entries were told into first rows and numbers.
#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "../system/vectors.hpp"
#include "ways.hpp"

namespace safe_sycl::host {
namespace {

// A row or an entry, counted from the start of its block.
using Place = std::uint16_t;
constexpr Place is_first = Blocks::rows_each;
// The top bits of a hash pick the shard.
constexpr int most_shard_bits = 9;
constexpr std::size_t most_shards = 1U << most_shard_bits;
constexpr std::size_t rows_for_a_shard = 4096;

// The entries of a block take the start of its own rows' room in each array.
struct Entries {
  Entries(const IndexWork& work, std::size_t shard_count)
      : words(work.packing.words()),
        shards(shard_count),
        keys(work.blocks.rows() * words * sizeof(std::uint64_t)),
        rows(work.blocks.rows() * sizeof(Place)),
        first_rows(work.numbers.empty() ? 0 : work.blocks.rows() * sizeof(std::uint32_t)),
        starts(work.blocks.count() * (shards + 1)) {}

  [[nodiscard]] RowRange of(std::size_t block, std::size_t shard, std::size_t end_shard) const {
    const Place* const own = &starts[block * (shards + 1)];
    return {block * Blocks::rows_each + own[shard], block * Blocks::rows_each + own[end_shard]};
  }

  std::size_t words;
  std::size_t shards;
  Pages keys;
  Pages rows;        // a Place, to which the shard adds `is_first`
  Pages first_rows;  // of the entry's key, if numbers are wanted
  List<Place> starts;
};

// One thread's working space for the first pass. Each list has an element for each row of a block.
struct Lister {
  Lister(std::size_t rows, std::size_t words)
      : stride(rows),
        packed(rows * words),
        hashes(rows),
        earlier(rows),
        listed(rows),
        recent(std::bit_floor(rows / 2 + 1)) {}

  std::size_t stride;
  List<std::uint64_t> packed;
  List<std::uint32_t> hashes;  // the top half of each
  List<Place> earlier;
  List<Place> listed;
  List<Place> recent;  // by some bits of a hash, the latest row that had them
};

// Lists the rows that do not have the key of the `earlier` row that it finds for each, and gives
// their number. It uses short loops, in which no load has to wait for the row before.
template <std::size_t Words>
SAFE_NUMBERS_INLINE std::size_t list_rows(std::size_t rows, std::size_t any_words, Lister& own) {
  const std::size_t words = Words != 0 ? Words : any_words;
  const std::size_t stride = own.stride;
  const std::uint64_t seed = hash_seed();
  const std::uint64_t* const packed = own.packed.data();
  const std::span hashes(own.hashes);
  const std::span earlier(own.earlier);
  const std::span listed(own.listed);
  const std::span recent(own.recent);
  for (std::size_t row = 0; row < rows; ++row) {
    hashes[row] = static_cast<std::uint32_t>(hash_of(seed, packed + row, words, stride) >> 32);
  }
  std::ranges::fill(recent, 0);
  for (std::size_t row = 0; row < rows; ++row) {
    earlier[row] =
        std::exchange(recent[hashes[row] & (recent.size() - 1)], static_cast<Place>(row));
  }
  std::size_t count = 0;
  RowRange{0, rows}.in_parts(64, [&](RowRange part) {
    std::uint64_t unlike = part.first == 0 ? 1 : 0;
    for (std::size_t row = part.first; row < part.end; ++row) {
      std::uint64_t differs = 0;
      for (std::size_t w = 0; w < words; ++w)
        differs |= packed[w * stride + row] ^ packed[w * stride + earlier[row]];
      unlike |= std::uint64_t{differs != 0} << row % 64;
    }
    for_each_bit(unlike, part.first,
                 [&](std::size_t row) { listed[count++] = static_cast<Place>(row); });
  });
  return count;
}

// Until the last pass, `numbers` holds the earlier row whose key a dropped row has.
template <std::size_t Words>
void list_block(const IndexWork& work, std::size_t block, Lister& own, Entries& entries) {
  const std::size_t words = Words != 0 ? Words : entries.words;
  const RowRange range = work.blocks[block];
  const std::size_t stride = own.stride;
  work.packing.pack(work.keys, range, own.packed.data(), stride);
  const std::span listed(own.listed.data(), list_rows<Words>(range.size(), words, own));
  if (!work.numbers.empty())
    std::copy_n(own.earlier.data(), range.size(), &work.numbers[range.first]);

  const std::size_t shards = entries.shards;
  const std::span listed_shards(own.earlier.data(), listed.size());
  std::ranges::transform(listed, listed_shards.begin(), [&, hashes = own.hashes.data()](Place row) {
    return static_cast<Place>(hashes[row] >> (32 - most_shard_bits) & (shards - 1));
  });
  std::array<Place, most_shards + 1> next{};
  for (const Place shard : listed_shards) ++next[shard + 1U];
  std::partial_sum(next.begin(), next.begin() + static_cast<std::ptrdiff_t>(shards) + 1,
                   next.begin());
  std::copy_n(next.begin(), shards + 1, &entries.starts[block * (shards + 1)]);
  Place* const rows = entries.rows.as<Place>() + range.first;
  for (std::size_t i = 0; i < listed.size(); ++i) rows[next[listed_shards[i]]++] = listed[i];

  const std::uint64_t* const packed = own.packed.data();
  std::uint64_t* const keys = entries.keys.as<std::uint64_t>() + range.first * words;
  for (std::size_t i = 0; i < listed.size(); ++i) {
    for (std::size_t w = 0; w < words; ++w) keys[i * words + w] = packed[w * stride + rows[i]];
  }
}

// Fetches the start of a list. The processor finds the rest of a long one by itself.
template <class T>
void prefetch(const T* first, std::size_t count) {
  constexpr std::size_t line = 64 / sizeof(T);
  for (std::size_t at = 0; at < std::min(count + line - 1, 16 * line); at += line)
    __builtin_prefetch(first + at);
}

// `first_rows` is working space, for the first row of each of the set's numbers.
template <std::size_t Words>
void search_shard(const IndexWork& work, std::size_t shard, const Entries& entries, KeySet& set,
                  List<std::uint32_t>& first_rows) {
  const std::size_t words = entries.words;
  auto* const rows = entries.rows.as<Place>();
  auto* const answers = entries.first_rows.as<std::uint32_t>();
  std::array<std::uint32_t, KeySet::most_at_once> numbers{};
  const std::size_t blocks = work.blocks.count();
  for (std::size_t block = 0; block < blocks && !work.blocks.is_cancelled(); ++block) {
    if (block + 2 < blocks) {
      const RowRange later = entries.of(block + 2, shard, shard + 1);
      prefetch(entries.keys.as<std::uint64_t>() + later.first * words, later.size() * words);
      prefetch(rows + later.first, later.size());
      if (!work.numbers.empty()) prefetch(answers + later.first, later.size());
    }
    entries.of(block, shard, shard + 1).in_parts(numbers.size(), [&](RowRange part) {
      const std::uint64_t added = set.add<Words>(
          entries.keys.as<std::uint64_t>() + part.first * words, part.size(), numbers.data());
      for_each_bit(added, part.first, [&](std::size_t i) { rows[i] |= is_first; });
      if (work.numbers.empty()) return;
      for_each_bit(added, part.first, [&](std::size_t i) {
        first_rows.push_back(
            static_cast<std::uint32_t>(block * Blocks::rows_each + rows[i] % is_first));
      });
      for (std::size_t i = 0; i < part.size(); ++i)
        answers[part.first + i] = first_rows[numbers[i]];
    });
  }
}

void mark_first_rows(const Entries& entries, RowRange block, FirstRows& first_rows) {
  const RowRange own = entries.of(block.first / Blocks::rows_each, 0, entries.shards);
  std::uint64_t* const bits = &first_rows.word_of(block.first);
  for (const Place row : std::span(entries.rows.as<Place>() + own.first, own.size())) {
    bits[row % is_first / 64] |= std::uint64_t{row >= is_first} << row % 64;
  }
}

void write_numbers(const IndexWork& work, const Entries& entries, RowRange block) {
  const RowRange own = entries.of(block.first / Blocks::rows_each, 0, entries.shards);
  std::uint32_t* const numbers = &work.numbers[block.first];
  std::array<Place, Blocks::rows_each> sources;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (std::size_t row = 0; row < block.size(); ++row) {
    sources[row] = static_cast<Place>(std::min<std::size_t>(numbers[row], row));
  }
  for (std::size_t i = own.first; i < own.end; ++i) {
    const Place row = entries.rows.as<Place>()[i] % is_first;
    numbers[row] = work.first_rows.number_of(entries.first_rows.as<std::uint32_t>()[i]);
    sources[row] = row;
  }
  for (std::size_t row = 0; row < block.size(); ++row) numbers[row] = numbers[sources[row]];
}

template <std::size_t Words>
void list_and_search(const IndexWork& work, Entries& entries, std::span<KeySet> seen) {
  const Blocks& blocks = work.blocks;
  blocks.share(blocks.count(), [&] {
    return [&, own = Lister(blocks[0].size(), entries.words)](std::size_t block) mutable {
      vectorised<list_block<Words>>(work, block, own, entries);
    };
  });
  blocks.share(entries.shards, [&] {
    return [&, own = KeySet(entries.words),
            first_rows = List<std::uint32_t>()](std::size_t shard) mutable {
      // The hash gives every shard about as many keys as the one before it.
      if (seen.empty()) own.reset(own.size());
      first_rows.clear();
      vectorised<search_shard<Words>>(work, shard, entries, seen.empty() ? own : seen[shard],
                                      first_rows);
    };
  });
}

}  // namespace

void index_by_hash(const IndexWork& work, std::span<KeySet> seen) {
  const std::size_t shards =
      std::min(std::bit_ceil(work.blocks.rows() / rows_for_a_shard), most_shards);
  Entries entries(work, seen.empty() ? shards : seen.size());
  if (entries.words == 1) {
    list_and_search<1>(work, entries, seen);
  } else if (entries.words == 2) {
    list_and_search<2>(work, entries, seen);
  } else {
    list_and_search<0>(work, entries, seen);
  }
  work.blocks.for_each(
      [&](RowRange block) { vectorised<mark_first_rows>(entries, block, work.first_rows); });
  work.first_rows.finish();
  if (work.numbers.empty()) return;
  work.blocks.for_each([&](RowRange block) { vectorised<write_numbers>(work, entries, block); });
}

}  // namespace safe_sycl::host
