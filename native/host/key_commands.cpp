#include "key_commands.hpp"

#include <algorithm>
#include <utility>

#include "../engine/index_table.hpp"

namespace safe_sycl {
namespace {

using namespace engine;

void require(bool holds, const char* problem) {
  if (!holds) throw Fault(Fault::Code::argument, problem);
}

// Checks the arrays of one command. Its inputs must come before its outputs.
class Arrays {
 public:
  Arrays(std::span<const Region> regions, std::uint64_t rows, std::span<const KeyRecord> keys)
      : regions_(regions), rows_(rows) {
    for (const KeyRecord& key : keys) {
      input(key.region, key.start, 8 * bytes_of(key.type));
      if (key.validity != none) input(key.validity, key.validity_start, 1);
    }
  }

  void input(std::int64_t index, std::int64_t start, std::uint64_t bits) {
    const Region& region = take(index);
    require(start >= 0 && static_cast<std::uint64_t>(start) + rows_ <= 8 * region.bytes / bits,
            "an input is shorter than its rows");
  }

  // It has from `least` to `most` elements of that size, unless it is left out.
  void output(std::int64_t index, std::size_t bytes, std::uint64_t least,
              std::uint64_t most = UINT64_MAX) {
    if (index == none) return;
    const Region& region = take(index);
    const auto overlaps = [&](const Region* other) { return overlap(region, *other); };
    require(region.written && std::ranges::count_if(taken_, overlaps) <= 1,
            "an output must be written, and share no memory");
    require(reinterpret_cast<std::uintptr_t>(region.address()) % bytes == 0,
            "an output must be aligned");
    require(region.bytes / bytes >= least && region.bytes / bytes <= most,
            "an output has the wrong length");
  }

 private:
  const Region& take(std::int64_t index) {
    require(index >= 0 && std::cmp_less(index, regions_.size()), "no such region");
    const Region& region = regions_[static_cast<std::size_t>(index)];
    require(region.bytes == 0 || region.address() != nullptr, "a region has no memory");
    return *taken_.emplace_back(&region);
  }

  std::span<const Region> regions_;
  std::uint64_t rows_;
  std::vector<const Region*> taken_;
};

bool suits_a_table(std::span<const KeyRecord> keys) {
  const auto is_plain = [](const KeyRecord& key) {
    return key.validity == none && !is_float(key.type);
  };
  return std::ranges::all_of(keys, is_plain) &&
         (keys.size() == 1 || (keys.size() == 2 && keys[0].type == Type::u32));
}

}  // namespace

void check_keys(std::int64_t rows, std::span<const KeyRecord> keys) {
  const auto is_known = [](const KeyRecord& key) {
    return static_cast<std::uint64_t>(key.type) < type_count;
  };
  require(rows >= 0 && !keys.empty() && std::ranges::all_of(keys, is_known),
          "a sort or an index needs rows, and keys of known types");
  if (rows > most_keyed_rows) {
    throw Fault(Fault::Code::limit, "a step that needs all the rows takes at most " +
                                        std::to_string(most_keyed_rows) + " of them");
  }
}

void Sort::check(std::span<const Region> regions) const {
  Arrays arrays(regions, rows(), keys);
  arrays.output(record.order, sizeof(std::uint32_t), 0, rows());
  arrays.output(record.ranks, sizeof(std::uint32_t), rows());
}

void Index::check(std::span<const Region> regions) const {
  require(!carry || (record.numbers == none && record.table == none),
          "an index with a carry gives only its first rows");
  require(record.table == none || suits_a_table(keys), "those keys cannot make a table");
  require(record.first_row >= 0, "an index needs a first row");
  Arrays arrays(regions, rows(), keys);
  if (record.positions != none) arrays.input(record.positions, record.positions_start, 64);
  arrays.output(record.numbers, sizeof(std::uint32_t), rows());
  arrays.output(record.firsts, 1, record.positions == none ? rows() : 0);
  arrays.output(record.table, sizeof(std::uint64_t), index_table_length(rows(), is_wide()));
}

std::vector<KeyColumn> key_columns(std::span<const KeyRecord> keys,
                                   std::span<const Region> regions) {
  std::vector<KeyColumn> columns;
  for (const KeyRecord& key : keys) {
    const Region& values = regions[static_cast<std::size_t>(key.region)];
    const std::size_t skipped = static_cast<std::size_t>(key.start) * bytes_of(key.type);
    KeyColumn& column =
        columns.emplace_back(KeyColumn{key.type, key.descending != 0, values.address() + skipped,
                                       nullptr, 0, values.block != nullptr, false});
    if (key.validity == none) continue;
    const Region& validity = regions[static_cast<std::size_t>(key.validity)];
    column.validity = validity.address() + key.validity_start / 8;
    column.first_bit = static_cast<std::uint64_t>(key.validity_start % 8);
    column.validity_on_device = validity.block != nullptr;
  }
  return columns;
}

}  // namespace safe_sycl
