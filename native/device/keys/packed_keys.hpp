// The keys of a sort or an index, packed on the device into the same number of words for each row.
// Compared first word first, those order the rows as the keys do.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "../../host/key_commands.hpp"
#include "../launcher.hpp"

namespace safe_sycl::device {

// One key on the device. Its bounds are in the form of engine/ordered_words.hpp.
struct DeviceKey {
  KeyColumn column;
  Array values;
  Array validity;
  raw::u128 least;
  raw::u128 most;
};

struct PackedKeys {
  // A stream's keys are packed alike in every batch. Otherwise each takes only the bits that its
  // values need, which makes for fewer words to compare, and small keys that need no hashing.
  PackedKeys(Launcher& space, std::span<const KeyColumn> columns, std::uint64_t rows,
             bool is_stream);

  std::vector<DeviceKey> keys;
  Array packed;
  std::uint64_t words = 0;
  // How many bits the keys take, and how many of the words' leading bits decide the first key.
  std::uint64_t bits = 0;
  std::uint64_t leading_bits = 0;
};

}  // namespace safe_sycl::device
