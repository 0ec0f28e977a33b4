#include "key_index.hpp"

#include <algorithm>
#include <bit>

#include "../../host/groups/key_hash.hpp"

namespace safe_sycl::device {

std::uint64_t KeyIndex::seed() { return host::hash_seed(); }

void KeyIndex::no_room() {
  throw Fault(Fault::Code::out_of_memory, "a device has no room for so many different keys");
}

void KeyIndex::reserve(Launcher& space, std::uint64_t capacity, std::uint64_t direct) {
  if (capacity > most_keys) no_room();
  const std::uint64_t half = std::bit_ceil(std::max(2 * capacity, direct));
  const std::uint64_t slot_bytes = 2 * half * sizeof(std::uint32_t);
  const std::uint64_t key_bytes = capacity * words_ * word_bytes;
  const Array earlier = keys();
  slots_ = {space.replace(memory_, slot_bytes + key_bytes).address, slot_bytes};
  keys_ = {slots_.address + slot_bytes, key_bytes};
  if (size_ == 0) return;
  space.stream().copy(keys_.address, earlier.address, earlier.bytes);
  Call call = space.call("enter_keys");
  call.array("keys", keys_).scalar("words", words_).scalar("seed", seed()).array("slots", slots_);
  call.launch(size_, 1);
}

void KeyIndex::give_to(Call& call, std::uint64_t most) const {
  call.array("slots", slots_).array("keys", keys_).scalar("seed", seed());
  call.scalar("capacity", most).scalar("known", size_);
}

}  // namespace safe_sycl::device
