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
#include <vector>

#include "../../engine/mix.hpp"
#include "../groups/key_hash.hpp"
#include "../system/vectors.hpp"
#include "ways.hpp"

namespace safe_sycl::host {
namespace {

using engine::mix;

// A row or an entry, counted from the start of its block.
using Place = std::uint16_t;
constexpr Place is_first = Blocks::rows_each;
constexpr std::size_t most_shards = 512;
constexpr std::size_t rows_for_a_shard = 4096;

// The top bits pick the shard. A set is given the others, which are not all alike within it.
std::size_t shard_of(std::uint64_t hash, std::size_t shards) { return (hash >> 55) & (shards - 1); }
std::uint32_t set_hash_of(std::uint64_t hash) { return static_cast<std::uint32_t>(hash >> 23); }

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

// One thread's working space for the first pass.
struct Lister {
  Lister(std::size_t rows, std::size_t words)
      : stride(rows), packed(rows * words), shards(rows), listed(rows), recent(std::bit_ceil(rows) / 2 + 1) {}

  std::size_t stride;
  List<std::uint64_t> packed;
  List<Place> shards;  // of each listed row
  List<Place> listed;
  List<Place> recent;  // by some bits of a hash, the latest row that had them
};

// A row that is dropped keeps, in `numbers`, the earlier row of its block whose key it has.
template <std::size_t Words>
void list_block(const IndexWork& work, std::size_t block, Lister& own, Entries& entries) {
  const std::size_t words = Words != 0 ? Words : entries.words;
  const RowRange range = work.blocks[block];
  const std::size_t stride = own.stride;
  const std::size_t shards = entries.shards;
  const std::uint64_t seed = hash_seed();
  const std::uint64_t* const packed = own.packed.data();
  Place* const recent = own.recent.data();
  Place* const listed = own.listed.data();
  Place* const listed_shards = own.shards.data();
  const std::size_t last_recent = std::bit_floor(own.recent.size()) - 1;
  std::uint32_t* const earlier_rows = work.numbers.empty() ? nullptr : &work.numbers[range.first];
  work.packing.pack(work.keys, range, own.packed.data(), stride);

  std::ranges::fill(own.recent, 0);
  std::size_t count = 0;
  for (std::size_t row = 0; row < range.size(); ++row) {
    std::uint64_t hash = seed;
    for (std::size_t w = 0; w < words; ++w) hash = mix(hash, packed[w * stride + row]);
    const Place earlier = std::exchange(recent[hash >> 40 & last_recent], static_cast<Place>(row));
    std::uint64_t differs = row == 0 ? 1 : 0;
    for (std::size_t w = 0; w < words; ++w)
      differs |= packed[w * stride + row] ^ packed[w * stride + earlier];
    if (earlier_rows != nullptr) earlier_rows[row] = earlier;
    listed[count] = static_cast<Place>(row);
    listed_shards[count] = static_cast<Place>(shard_of(hash, shards));
    count += differs != 0 ? 1 : 0;
  }

  std::array<Place, most_shards + 1> next{};
  for (std::size_t i = 0; i < count; ++i) ++next[listed_shards[i] + 1];
  std::partial_sum(next.begin(), next.begin() + shards + 1, next.begin());
  std::copy_n(next.begin(), shards + 1, &entries.starts[block * (shards + 1)]);
  std::uint64_t* const keys = entries.keys.as<std::uint64_t>() + range.first * words;
  Place* const rows = entries.rows.as<Place>() + range.first;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t at = next[listed_shards[i]]++;
    rows[at] = listed[i];
    for (std::size_t w = 0; w < words; ++w) keys[at * words + w] = packed[w * stride + listed[i]];
  }
}

void prefetch(const std::byte* first, std::size_t bytes) {
  for (std::size_t at = 0; at < std::min<std::size_t>(bytes, 1024) + 63; at += 64)
    __builtin_prefetch(first + at);
}

// `first_rows` is working space, for the first row of each of the set's numbers.
template <std::size_t Words>
void search_shard(const IndexWork& work, std::size_t shard, const Entries& entries, KeySet& set,
                  List<std::uint32_t>& first_rows) {
  const std::size_t words = Words != 0 ? Words : entries.words;
  const std::uint64_t seed = hash_seed();
  const auto* const keys = entries.keys.as<std::uint64_t>();
  auto* const rows = entries.rows.as<Place>();
  const bool wants_numbers = !work.numbers.empty();
  std::array<std::uint32_t, 64> hashes{};
  const std::size_t blocks = work.blocks.count();
  for (std::size_t block = 0; block < blocks && !work.blocks.is_cancelled(); ++block) {
    if (block + 2 < blocks) {
      const RowRange later = entries.of(block + 2, shard, shard + 1);
      prefetch(entries.keys.data() + later.first * words * 8, later.size() * words * 8);
      prefetch(entries.rows.data() + later.first * sizeof(Place), later.size() * sizeof(Place));
    }
    entries.of(block, shard, shard + 1).in_parts(hashes.size(), [&](RowRange part) {
      set.make_room(part.size());
      if (wants_numbers && first_rows.size() < set.size() + part.size())
        first_rows.resize(2 * (set.size() + part.size()));
      for (std::size_t i = part.first; i < part.end; ++i) {
        std::uint64_t hash = seed;
        for (std::size_t w = 0; w < words; ++w) hash = mix(hash, keys[i * words + w]);
        set.prefetch(hashes[i - part.first] = set_hash_of(hash));
      }
      for (std::size_t i = part.first; i < part.end; ++i) {
        const std::size_t known = set.size();
        const std::uint32_t number = set.add<Words>(keys + i * words, hashes[i - part.first]);
        if (number == known) {
          if (wants_numbers)
            first_rows[number] = static_cast<std::uint32_t>(block * Blocks::rows_each + rows[i]);
          rows[i] |= is_first;
        }
        if (wants_numbers) entries.first_rows.as<std::uint32_t>()[i] = first_rows[number];
      }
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
