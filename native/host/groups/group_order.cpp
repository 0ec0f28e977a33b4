#include "group_order.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <utility>

#include "../system/threads.hpp"

namespace safe_sycl::host {
namespace {

using Tables = std::span<const GroupTable* const>;

// Cuts the words from `least` to `greatest` into at most 2^bits equal parts.
class Digits {
 public:
  Digits(std::uint64_t least, std::uint64_t greatest, int bits)
      : least_(least),
        shift_(std::max(static_cast<int>(std::bit_width(greatest - least)) - bits, 0)),
        count_(of(greatest) + 1) {}

  [[nodiscard]] std::size_t of(std::uint64_t word) const { return (word - least_) >> shift_; }
  [[nodiscard]] std::size_t count() const { return count_; }

 private:
  std::uint64_t least_;
  int shift_;
  std::size_t count_;
};

// A radix sort from the highest digit, whose digits follow the range of the words in hand.
void sort_by_word(std::span<Member> members, List<Member>& spare) {
  constexpr std::size_t few = 24;
  if (members.size() > few) {
    const auto [least, greatest] = std::ranges::minmax(members, {}, &Member::word);
    if (least.word == greatest.word) return;
    const Digits digits(least.word, greatest.word,
                        std::min(static_cast<int>(std::bit_width(members.size())), 13));
    std::vector<std::size_t> ends(digits.count());
    for (const Member& member : members) ++ends[digits.of(member.word)];
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), std::size_t{0});
    spare.assign(members.begin(), members.end());
    for (const Member& member : spare) members[ends[digits.of(member.word)]++] = member;
    std::size_t begin = 0;
    for (const std::size_t end : ends) {
      if (end - begin > few) sort_by_word(members.subspan(begin, end - begin), spare);
      begin = end;
    }
  }
  // No member is now far from its place.
  for (std::size_t i = 1; i < members.size(); ++i) {
    const Member moving = members[i];
    std::size_t at = i;
    for (; at > 0 && members[at - 1].word > moving.word; --at) members[at] = members[at - 1];
    members[at] = moving;
  }
}

// The members agree in the words before `word`, and hold that one. Returns how many groups they
// are.
std::size_t sort_from(std::size_t word, std::span<Member> members, Tables tables,
                      List<Member>& spare) {
  sort_by_word(members, spare);
  const bool is_last = word + 1 == tables.front()->layout().words();
  std::size_t groups = 0;
  for (std::size_t begin = 0, end = 0; begin < members.size(); begin = end) {
    while (end < members.size() && members[end].word == members[begin].word) ++end;
    if (is_last || end - begin == 1) {
      members[begin].starts_group = true;
      ++groups;
      continue;
    }
    const std::span<Member> equal = members.subspan(begin, end - begin);
    for (Member& member : equal)
      member.word = tables[member.part]->words_of(member.group)[word + 1];
    groups += sort_from(word + 1, equal, tables, spare);
  }
  return groups;
}

template <class Visit>
void for_each_group(const GroupTable& table, std::size_t word, Visit visit) {
  for (std::size_t group = 1; group < table.size(); ++group) {
    visit(table.words_of(group)[word], static_cast<GroupId>(group));
  }
}

std::pair<std::uint64_t, std::uint64_t> range_of(std::size_t word, Tables tables) {
  std::uint64_t least = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t greatest = 0;
  for (const GroupTable* table : tables) {
    for_each_group(*table, word, [&](std::uint64_t value, GroupId /*group*/) {
      least = std::min(least, value);
      greatest = std::max(greatest, value);
    });
  }
  return {least, greatest};
}

}  // namespace

GroupOrder order_groups(Tables tables, std::size_t threads) {
  std::size_t total = 0;
  for (const GroupTable* table : tables) total += table->size() - 1;
  if (total == 0) return {};

  // Words that all the groups share, such as the upper half of a wide key, decide nothing.
  std::size_t word = 0;
  auto range = range_of(word, tables);
  while (range.first == range.second && word + 1 < tables.front()->layout().words()) {
    range = range_of(++word, tables);
  }
  const Digits digits(range.first, range.second,
                      std::clamp(static_cast<int>(std::bit_width(total)) - 12, 1, 10));

  // For each table, where its next member of each bucket goes.
  std::vector<std::vector<std::size_t>> places(tables.size(),
                                               std::vector<std::size_t>(digits.count()));
  for_each_task(tables.size(), threads, [&](std::size_t part) {
    for_each_group(*tables[part], word, [&](std::uint64_t value, GroupId /*group*/) {
      ++places[part][digits.of(value)];
    });
  });
  GroupOrder order{Pages(total * sizeof(Member)), {}};
  auto* const members = order.memory.as<Member>();
  for (std::size_t digit = 0, next = 0; digit < digits.count(); ++digit) {
    const std::size_t begin = next;
    for (auto& own : places) next += std::exchange(own[digit], next);
    if (next != begin) order.buckets.push_back({{members + begin, next - begin}, 0});
  }
  for_each_task(tables.size(), threads, [&](std::size_t part) {
    for_each_group(*tables[part], word, [&](std::uint64_t value, GroupId group) {
      members[places[part][digits.of(value)]++] = {value, group, static_cast<std::uint16_t>(part),
                                                   false};
    });
  });
  for_each_task(order.buckets.size(), threads, [&](std::size_t i) {
    List<Member> spare;
    order.buckets[i].groups = sort_from(word, order.buckets[i].members, tables, spare);
  });
  return order;
}

}  // namespace safe_sycl::host
