#include "index.hpp"

#include <algorithm>
#include <cstring>

#include "../../engine/ordered_words.hpp"
#include "../carry.hpp"
#include "../groups/key_hash.hpp"
#include "../system/bitmaps.hpp"
#include "table.hpp"

namespace safe_sycl::host {

class SeenKeys {
 public:
  explicit SeenKeys(std::size_t keys) : words(3 * keys), hash(3 * keys) {}

  std::size_t words;
  KeyHash hash;
};

std::uint64_t index(const Index& command, std::span<const Region> regions,
                    const std::atomic<bool>& cancelled) {
  const IndexRecord& record = command.record;
  const std::vector<KeyColumn> keys = key_columns(command.keys, regions);
  Carry own;
  Carry& carry = command.carry ? *command.carry : own;
  const std::lock_guard lock(carry.in_use);
  if (!carry.seen_keys) carry.seen_keys = std::make_shared<SeenKeys>(keys.size());
  if (carry.seen_keys->words != 3 * keys.size())
    throw Fault(Fault::Code::argument, "a stream's batches need the same keys");
  KeyHash& hash = carry.seen_keys->hash;
  const auto numbers = elements_of<std::uint32_t>(record.numbers, regions);
  const auto firsts = elements_of<std::uint8_t>(record.firsts, regions);
  const auto positions = elements_of<const std::byte>(record.positions, regions);
  std::ranges::fill(firsts, 0);
  List<std::uint32_t> first_rows;
  std::vector<std::uint64_t> words;
  for (std::uint32_t row = 0; row < command.rows() && !cancelled; ++row) {
    words.clear();
    for (const KeyColumn& key : keys) {
      const bool is_null = key.validity != nullptr && !bit_at(key.validity, key.first_bit + row);
      const raw::u128 word = with_type(key.type, [&]<class T>(T /*type*/) -> raw::u128 {
        unsigned_t<T> bits;
        std::memcpy(&bits, key.values + row * sizeof bits, sizeof bits);
        return is_null ? raw::u128{0} : ordered_bits<T>(bits);
      });
      words.insert(words.end(), {is_null ? 1U : 0U, word.high, word.low});
    }
    const std::size_t known = hash.size();
    GroupId group = 0;
    hash.find(words.data(), 1, 1, &group);
    if (!numbers.empty()) numbers[row] = group - 1;
    if (group < known) continue;
    first_rows.push_back(row);
    std::uint64_t at = row;
    if (!positions.empty()) {
      std::memcpy(&at, &positions[8 * (row + static_cast<std::size_t>(record.positions_start))], 8);
      at -= static_cast<std::uint64_t>(record.first_row);
    }
    if (at < firsts.size()) firsts[at] = 1;
  }
  if (record.table != none)
    write_table(keys, first_rows, elements_of<std::uint64_t>(record.table, regions), cancelled);
  return hash.size() - 1;
}

}  // namespace safe_sycl::host
