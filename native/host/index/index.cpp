#include "index.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "../carry.hpp"
#include "../system/bitmaps.hpp"
#include "seen_keys.hpp"
#include "table.hpp"
#include "ways.hpp"

namespace safe_sycl::host {
namespace {

using namespace engine;

void index_one_table(std::span<const KeyColumn> keys, const Blocks& blocks, FirstRows& first_rows,
                     std::span<std::uint32_t> numbers) {
  const Packing packing = Packing::measured(keys, blocks);
  const IndexWork work{keys, packing, blocks, first_rows, numbers};
  if (index_if_ascending(work)) return;
  // A place for every key then takes no more memory than hashing would.
  const bool is_narrow =
      packing.bits() < 64 && std::uint64_t{1} << packing.bits() <= 3 * blocks.rows();
  if (is_narrow) return index_directly(work);
  index_by_hash(work, {});
}

void write_firsts(const IndexRecord& record, std::span<const Region> regions, const Blocks& blocks,
                  const FirstRows& first_rows) {
  const auto firsts = elements_of<std::uint8_t>(record.firsts, regions);
  if (record.positions == none) {
    std::ranges::fill(firsts.subspan(blocks.rows()), 0);
    return blocks.for_each([&](RowRange block) {
      read_bits(first_rows.bitmap(), block.first, block.size(), &firsts[block.first]);
    });
  }
  const auto positions = elements_of<const std::byte>(record.positions, regions)
                             .subspan(static_cast<std::size_t>(record.positions_start) * 8);
  const auto first_row = static_cast<std::uint64_t>(record.first_row);
  blocks.for_each(firsts.size(), [&](RowRange x) { std::fill_n(&firsts[x.first], x.size(), 0); });
  blocks.for_each([&](RowRange block) {
    first_rows.for_each(block, [=](std::size_t row) {
      std::uint64_t position = 0;
      std::memcpy(&position, &positions[row * sizeof position], sizeof position);
      if (position - first_row >= firsts.size())
        throw Fault(Fault::Code::argument, "a row's position lies outside its flags");
      firsts[position - first_row] = 1;
    });
  });
}

}  // namespace

std::uint64_t index(const Index& command, std::span<const Region> regions,
                    const std::atomic<bool>& cancelled) {
  const IndexRecord& record = command.record;
  const std::vector<KeyColumn> keys = key_columns(command.keys, regions);
  const Blocks blocks(command.rows(), cancelled);
  FirstRows first_rows(blocks.rows());
  std::uint64_t count = 0;
  if (Carry* const carry = command.carry.get()) {
    const std::lock_guard lock(carry->in_use);
    if (!carry->seen_keys) carry->seen_keys = std::make_shared<SeenKeys>(keys);
    count = carry->seen_keys->add(keys, blocks, first_rows);
  } else {
    index_one_table(keys, blocks, first_rows, elements_of<std::uint32_t>(record.numbers, regions));
    count = first_rows.count();
  }
  if (record.firsts != none) write_firsts(record, regions, blocks, first_rows);
  if (record.table != none)
    write_table(keys, blocks, first_rows, elements_of<std::uint64_t>(record.table, regions));
  return count;
}

}  // namespace safe_sycl::host
