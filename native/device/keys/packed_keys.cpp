#include "packed_keys.hpp"

#include <algorithm>

#include "../../engine/wide_integers.hpp"

namespace safe_sycl::device {
namespace {

DeviceKey brought(Launcher& space, const KeyColumn& column, std::uint64_t rows) {
  const std::uint64_t bytes = bytes_of(column.type);
  DeviceKey key{column, {}, {}, 0, max_of<raw::u128> >> static_cast<int>(128 - 8 * bytes)};
  key.values = space.readable(column.values, rows * bytes, column.values_on_device,
                              space.alignment_for(bytes));
  if (column.validity != nullptr) {
    key.validity = space.readable(column.validity, divide_up(column.first_bit + rows, 8),
                                  column.validity_on_device, 1);
  }
  return key;
}

// Narrows each key's bounds from those of its type to about those of its values.
void measure(Launcher& space, std::span<DeviceKey> keys, std::uint64_t rows) {
  struct Reach {
    raw::u128 first;
    raw::u128 below;
    raw::u128 above;
  };
  const Array all = space.filled(keys.size() * sizeof(Reach));
  for (std::size_t i = 0; i < keys.size(); ++i) {
    Call call = space.call("measure_key");
    call.array("values", keys[i].values).scalar("type", keys[i].column.type);
    call.array("reach", {all.address + i * sizeof(Reach), sizeof(Reach)});
    space.launch_unless_cancelled(call, rows);
  }
  const std::span<const Reach> found = space.download<Reach>(all);
  space.stream().wait();
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto& [first, below, above] = found[i];
    keys[i].least = first - std::min(below, first);
    keys[i].most = first + std::min(above, keys[i].most - first);
  }
}

}  // namespace

PackedKeys::PackedKeys(Launcher& space, std::span<const KeyColumn> columns, std::uint64_t rows,
                       bool is_stream) {
  for (const KeyColumn& column : columns) keys.push_back(brought(space, column, rows));
  if (!is_stream) measure(space, keys, rows);
  const auto value_bits = [](const DeviceKey& key) {
    return static_cast<std::uint64_t>(bit_length(key.most - key.least));
  };
  const auto all_bits = [&](const DeviceKey& key) {
    return value_bits(key) + (is_stream || key.column.validity != nullptr ? 1 : 0);
  };
  for (const DeviceKey& key : keys) bits += all_bits(key);
  words = std::max<std::uint64_t>(divide_up(bits, 64), 1);
  packed = space.filled(rows * words * word_bytes);

  // One word is kept a small number. Of several the first is filled, since the sort has it at hand.
  std::uint64_t place = words == 1 ? bits : 64 * words;
  leading_bits = 64 * words - place + all_bits(keys.front());
  for (const DeviceKey& key : keys) {
    place -= all_bits(key);
    Call call = space.call("pack_key");
    call.array("values", key.values).scalar("type", key.column.type);
    call.array("validity", key.validity).scalar("first_bit", key.column.first_bit);
    call.scalar("descending", key.column.descending ? 1 : 0);
    call.scalar("origin", key.column.descending ? key.most : key.least);
    call.scalar("place", place).scalar("null_place", place + value_bits(key));
    space.launch_unless_cancelled(call.scalar("words", words).array("packed", packed), rows);
  }
}

}  // namespace safe_sycl::device
