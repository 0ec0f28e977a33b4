#include "string_set.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <new>

namespace safe_sycl::host {

void StringSet::grow() {
  List<Slot> old(std::max<std::size_t>(4 * slots_.size(), 8));
  old.swap(slots_);
  last_ = slots_.size() - 1;
  for (const Slot slot : old) {
    if (slot.entry != none) slots_[search(slot.hash, [](Entry /*entry*/) { return false; })] = slot;
  }
}

StringSet::Entry StringSet::add(std::string_view text, std::uint32_t hash) {
  if (2 * size_ >= slots_.size()) grow();
  Slot& slot = slots_[slot_of(text, hash)];
  if (slot.entry != none) return slot.entry;

  const std::size_t entry = std::max<std::size_t>(words_.size(), first);
  const std::size_t end = entry + words_for(text.size());
  if (std::max(end, text.size()) > std::numeric_limits<Entry>::max()) throw std::bad_alloc();
  words_.resize(end);
  words_[entry + 1] = static_cast<std::uint32_t>(text.size());
  std::memcpy(words_.data() + entry + header_words, text.data(), text.size());
  slot = {hash, static_cast<Entry>(entry)};
  ++size_;
  return slot.entry;
}

}  // namespace safe_sycl::host
