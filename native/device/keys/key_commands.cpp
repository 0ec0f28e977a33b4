#include "key_commands.hpp"

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <optional>
#include <utility>

#include "../../engine/index_table.hpp"
#include "../../engine/ordered_words.hpp"
#include "../../engine/steps.hpp"
#include "../../host/carry.hpp"
#include "../launches.hpp"
#include "key_index.hpp"
#include "packed_keys.hpp"
#include "sort.hpp"

namespace safe_sycl::device {

// What a stream's index remembers.
struct SeenKeys {
  std::shared_ptr<Memory> memory;
  std::optional<KeyIndex> index;  // missing after a batch that did not end well
};

namespace {

constexpr std::uint64_t number_bytes = sizeof(std::uint32_t);

// Kernels work in temporary arrays, since JavaScript could change an output that they then trusted.
void deliver(Launcher& space, Array array, std::int64_t output, std::span<const Region> regions) {
  if (output == none) return;
  const Region& region = regions[static_cast<std::size_t>(output)];
  space.copy_out(region.address(), region.block != nullptr,
                 {array.address, std::min<std::uint64_t>(array.bytes, region.bytes)});
}

struct Numbered {
  Array first_rows;  // of each new key, by its number in the index
  Array numbers;     // of each row's key in the index, if they are wanted
};

Numbered add_keys(Launcher& space, KeyIndex& index, const PackedKeys& keys, const Index& command) {
  const std::uint64_t known = index.size();
  const std::uint64_t possible = std::uint64_t{1} << std::min<std::uint64_t>(keys.bits, 32);
  const std::uint64_t limit = std::min(possible, KeyIndex::most_keys);
  const std::uint64_t most = std::min(known + command.rows(), limit);
  if (most > index.capacity()) index.reserve(space, std::min(most + known, limit), 0);
  const Array first_rows = space.filled((most - known) * number_bytes, 0xff);
  const Array numbers =
      command.record.numbers != none ? space.temporary(command.rows() * number_bytes) : Array{};
  const Array report = space.filled(sizeof(PassReport));
  Call call = space.call("number_keys");
  call.array("packed", keys.packed).scalar("words", keys.words).array("report", report);
  index.give_to(call.array("numbers", numbers).array("first_rows", first_rows), most);
  while (true) {
    space.launch_unless_cancelled(call, command.rows());
    const PassReport& told = space.download<PassReport>(report).front();
    space.stream().wait();
    if (known + told.new_keys > most) KeyIndex::no_room();
    index.set_size(known + told.new_keys);
    if (told.any_stopped == 0) return {{first_rows.address, told.new_keys * number_bytes}, numbers};
    space.stream().fill(report.address + offsetof(PassReport, any_stopped), 0,
                        sizeof told.any_stopped);
  }
}

// Delivers `firsts`. If numbers are wanted, it gives how many keys there are up to each row.
Array mark_first_rows(Launcher& space, Array first_rows, const Index& command,
                      std::span<const Region> regions) {
  const IndexRecord& record = command.record;
  const bool has_numbers = record.numbers != none || record.table != none;
  const Array counts = has_numbers ? space.filled(command.rows() * number_bytes) : Array{};
  const Array firsts = space.filled(elements_of<std::uint8_t>(record.firsts, regions).size());
  if (first_rows.bytes != 0) {
    Array positions;
    if (record.positions != none) {
      const Region& region = regions[static_cast<std::size_t>(record.positions)];
      positions = space.readable(region.address() + record.positions_start * 8,
                                 command.rows() * word_bytes, region.block != nullptr, word_bytes);
    }
    Call call = space.call("mark_first_rows");
    call.array("first_rows", first_rows).array("positions", positions).array("firsts", firsts);
    call.scalar("first_position", record.first_row).array("counts", counts);
    space.launch_unless_cancelled(call, first_rows.bytes / number_bytes);
  }
  deliver(space, firsts, record.firsts, regions);
  if (counts.bytes != 0)
    launch_scan(space, Type::u32, command.rows(), {counts, counts, space.filled(word_bytes)});
  return counts;
}

const char* entering_kernel(const Index& command) {
  return command.is_wide() ? "enter_in_table_128" : "enter_in_table_64";
}

Array empty_table(Launcher& space, const IndexHeader& header, bool wide) {
  const Array table = space.filled((index_header_words + used_words(header, wide)) * word_bytes);
  space.copy_out(table.address, true, space.uploaded(&header, sizeof header));
  return table;
}

Array table_of(Launcher& space, const Index& command, std::span<const DeviceKey> keys,
               Array first_rows, Array counts) {
  const DeviceKey& a = keys.back();
  const raw::u128 zero =
      with_type(a.column.type, []<class T>(T /*type*/) { return raw::u128{ordered_bits<T>(0)}; });
  const auto last_group = static_cast<std::uint32_t>(keys.size() == 2 ? keys[0].most : 0);
  const std::uint64_t count = first_rows.bytes / number_bytes;
  const IndexHeader header =
      header_for(count, index_key(a.least - zero), index_key(a.most - zero, last_group),
                 command.is_wide(), KeyIndex::seed());
  const Array table = empty_table(space, header, command.is_wide());
  Call call = space.call(entering_kernel(command));
  call.array("first_rows", first_rows).array("counts", counts).array("table", table);
  call.array("values", a.values).scalar("type", a.column.type).scalar("zero", zero);
  call.array("groups", keys.size() == 2 ? keys[0].values : Array{});
  space.launch_unless_cancelled(call, count);
  return table;
}

// Gives the index with the command's keys added.
KeyIndex index_rows(Launcher& space, const Index& command, std::span<const Region> regions,
                    std::optional<KeyIndex> earlier) {
  const IndexRecord& record = command.record;
  const PackedKeys keys(space, key_columns(command.keys, regions), command.rows(),
                        command.carry != nullptr);
  KeyIndex index = std::move(earlier).value_or(KeyIndex(keys.words));
  if (index.words() != keys.words)
    throw Fault(Fault::Code::argument, "a stream's batches need the same keys");
  const auto [first_rows, numbers] = add_keys(space, index, keys, command);
  const Array counts = mark_first_rows(space, first_rows, command, regions);
  if (record.numbers != none) {
    Call call = space.call("renumber_keys");
    call.array("first_rows", first_rows).array("counts", counts).array("numbers", numbers);
    space.launch_unless_cancelled(call, command.rows());
    deliver(space, numbers, record.numbers, regions);
  }
  if (record.table != none)
    deliver(space, table_of(space, command, keys.keys, first_rows, counts), record.table, regions);
  space.stream().wait();
  return index;
}

}  // namespace

std::vector<std::string> kernels_for(const Sort& /*command*/, const DeviceInfo& /*device*/) {
  return {"measure_key", "pack_key", "merge_runs", "rank_rows"};
}

std::vector<std::string> kernels_for(const Index& command, const DeviceInfo& /*device*/) {
  return {"measure_key",     "pack_key",      "enter_keys",           "number_keys",
          "mark_first_rows", "renumber_keys", scan_kernel(Type::u32), entering_kernel(command)};
}

void sort(const Sort& command, std::span<const Region> regions, const OpenDevice& device,
          const std::atomic<bool>& cancelled) {
  const SortRecord& record = command.record;
  const std::uint64_t wanted = record.ranks != none
                                   ? command.rows()
                                   : elements_of<std::uint32_t>(record.order, regions).size();
  if (wanted == 0) return;
  Launcher space(device, command.kernels, cancelled);
  const PackedKeys keys(space, key_columns(command.keys, regions), command.rows(), false);
  const Array order = sorted_positions(space, keys.packed, keys.words, wanted);
  deliver(space, order, record.order, regions);
  if (record.ranks != none) {
    const Array ranks = space.temporary(order.bytes);
    Call call = space.call("rank_rows");
    call.array("keys", keys.packed).scalar("words", keys.words).scalar("bits", keys.leading_bits);
    space.launch_unless_cancelled(call.array("order", order).array("ranks", ranks), command.rows());
    deliver(space, ranks, record.ranks, regions);
  }
  space.stream().wait();
}

std::uint64_t index(const Index& command, std::span<const Region> regions, const OpenDevice& device,
                    const std::atomic<bool>& cancelled) {
  host::Carry own;
  host::Carry& carry = command.carry ? *command.carry : own;
  const std::lock_guard lock(carry.in_use);
  std::shared_ptr<SeenKeys>& seen = carry.seen_on_device;
  if (carry.seen_keys || (seen && (seen->memory != device.memory || !seen->index)))
    throw Fault(Fault::Code::argument, "a stream's batches need one queue, and none may fail");
  Launcher space(device, command.kernels, cancelled);
  if (command.rows() != 0) {
    if (!seen) seen = std::make_shared<SeenKeys>(SeenKeys{device.memory, {}});
    seen->index = index_rows(space, command, regions, std::exchange(seen->index, std::nullopt));
  } else {
    mark_first_rows(space, {}, command, regions);
    const IndexHeader header = header_for(0, {}, {}, command.is_wide(), KeyIndex::seed());
    if (command.record.table != none)
      deliver(space, empty_table(space, header, command.is_wide()), command.record.table, regions);
    space.stream().wait();
  }
  return seen ? seen->index.value().size() : 0;
}

}  // namespace safe_sycl::device
