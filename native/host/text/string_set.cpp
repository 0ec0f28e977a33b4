#include "string_set.hpp"

#include <bit>
#include <cstring>
#include <limits>
#include <new>
#include <numeric>
#include <utility>

#include "../system/threads.hpp"

namespace safe_sycl::host {
namespace {

// Fewer strings than this are added sooner than another thread could wake.
constexpr std::size_t least_shared = 4096;
constexpr std::size_t most_words = std::numeric_limits<std::uint32_t>::max();

}  // namespace

// A string that has a slot, but no entry yet. Meanwhile the slot counts on from the words in use,
// and so says which of its shard's newcomers it belongs to.
struct StringSet::Newcomer {
  std::string_view text;
  Slot* slot;
};

StringSet::Additions::Additions(std::span<const HashedString> strings) : strings_(strings.size()) {
  for (const HashedString& string : strings) ++starts_[shard_number(string.hash) + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  auto next = starts_;
  for (const HashedString& string : strings) strings_[next[shard_number(string.hash)]++] = string;
}

void StringSet::make_slots(std::size_t strings_in_a_shard, std::size_t threads) {
  // At least a third of the slots stay empty, even if all the additions differ.
  const std::size_t each = std::bit_ceil(strings_in_a_shard + strings_in_a_shard / 2 + 1);
  const std::size_t before = slots_.size() / (shards * sizeof(Slot));
  if (each <= before) return;
  const Pages old = std::exchange(slots_, Pages(shards * each * sizeof(Slot)));
  last_slot_ = each - 1;
  for_each_task(shards, threads, [&](std::size_t shard) {
    std::fill_n(slots_.as<Slot>() + shard * each, each, Slot{0, none});
    for (const Slot slot : std::span(old.as<Slot>() + shard * before, before)) {
      const std::uint64_t hash = shard << (64 - shard_bits) | slot.hash;
      if (slot.entry != none) search(hash, [](Word /*entry*/) { return false; }) = slot;
    }
  });
}

void StringSet::make_words(std::size_t count) {
  if (count > most_words) throw std::bad_alloc();
  if (count * sizeof(Word) <= words_.size()) return;
  Pages larger(std::max(count * sizeof(Word), 2 * words_.size()));
  if (size() != 0) std::memcpy(larger.data(), words_.data(), bytes());
  words_ = std::move(larger);
}

// Gives the shard's different strings, and writes to `places` which of those each addition is.
std::span<StringSet::Newcomer> StringSet::claim_slots(std::size_t shard,
                                                      std::span<const Additions> additions,
                                                      Newcomer* room, Word* places) {
  std::size_t count = 0;
  for (const Additions& each : additions) {
    for (const HashedString& string : each.to_shard(shard)) prefetch_slot(string.hash);
    for (const HashedString& string : each.to_shard(shard)) {
      Slot& slot = search(string.hash, [&](Word entry) {
        return entry >= words_used_ && room[entry - words_used_].text == string.text;
      });
      if (slot.entry == none) {
        slot = {static_cast<std::uint32_t>(string.hash), static_cast<Word>(words_used_ + count)};
        room[count++] = {string.text, &slot};
      }
      *places++ = static_cast<Word>(slot.entry - words_used_);
    }
  }
  return {room, count};
}

void StringSet::write_entries(std::span<const Newcomer> newcomers, std::size_t number,
                              std::size_t entry) {
  constexpr std::size_t ahead = 8;
  for (std::size_t i = 0; i < newcomers.size(); ++i, ++number) {
    if (i + ahead < newcomers.size()) __builtin_prefetch(newcomers[i + ahead].text.data());
    const auto [text, slot] = newcomers[i];
    words()[entry] = static_cast<Word>(number);
    words()[entry + 1] = static_cast<Word>(text.size());
    std::memcpy(words() + entry + header_words, text.data(), text.size());
    slot->entry = entries_[number - 1] = static_cast<Word>(entry);
    entry += words_for(text);
  }
}

void StringSet::add(std::span<const Additions> additions) {
  std::array<std::size_t, shards + 1> starts{};  // of each shard's additions, among all
  std::size_t fullest = 0;
  for (std::size_t shard = 0; shard < shards; ++shard) {
    std::size_t count = 0;
    for (const Additions& each : additions) count += each.to_shard(shard).size();
    starts[shard + 1] = starts[shard] + count;
    fullest = std::max(fullest, sizes_[shard] + count);
  }
  const std::size_t total = starts.back();
  if (total == 0) return;
  if (words_used_ + total > most_words) throw std::bad_alloc();
  const std::size_t threads = total >= least_shared ? thread_limit() : 1;
  make_slots(fullest, threads);

  const Pages room(total * sizeof(Newcomer));
  const Pages places(total * sizeof(Word));
  std::array<std::span<Newcomer>, shards> newcomers;
  std::array<std::size_t, shards + 1> entries{words_used_};
  for_each_task(shards, threads, [&](std::size_t shard) {
    newcomers[shard] = claim_slots(shard, additions, room.as<Newcomer>() + starts[shard],
                                   places.as<Word>() + starts[shard]);
    std::size_t count = 0;
    for (const Newcomer& newcomer : newcomers[shard]) count += words_for(newcomer.text);
    entries[shard + 1] = count;
  });

  // Each shard's newcomers get a run of numbers, and a run of words.
  std::partial_sum(entries.begin(), entries.end(), entries.begin());
  std::array<std::size_t, shards + 1> numbers{size() + 1};
  for (std::size_t shard = 0; shard < shards; ++shard) {
    numbers[shard + 1] = numbers[shard] + newcomers[shard].size();
    sizes_[shard] += newcomers[shard].size();
  }
  make_words(entries.back());
  entries_.resize(numbers.back() - 1);
  words_used_ = entries.back();

  for_each_task(shards, threads, [&](std::size_t shard) {
    write_entries(newcomers[shard], numbers[shard], entries[shard]);
    const Word* place = places.as<Word>() + starts[shard];
    for (const Additions& each : additions) {
      for (const HashedString& string : each.to_shard(shard)) {
        *string.number = static_cast<std::uint32_t>(numbers[shard] + *place++);
      }
    }
  });
}

}  // namespace safe_sycl::host
