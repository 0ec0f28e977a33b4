// Merges the parts of all the threads, in the order of their keys, into the outcome's columns.
#include <utility>

#include "../system/threads.hpp"
#include "totals.hpp"

namespace safe_sycl::host {

// Gives all the parts one layout, with ranks in the place of the keys that have them.
void Totals::close_parts(const Program& program, std::span<const Column> inputs) {
  std::vector<std::pair<std::size_t, Column>> ranked;
  for (const PlannedResult& result : plan_.results) {
    const Instruction& instruction = program[result.sink];
    if (instruction.op != Op::key || instruction.column == none) continue;
    const Column& ranks = inputs[static_cast<std::size_t>(instruction.column)];
    ranked.emplace_back(result.place, ranks);
    KeyRange all;
    for (std::uint64_t i = 0; i < ranks.length; ++i) {
      all.include({ranks.element<std::uint32_t>(i), ranks.element<std::uint32_t>(i)});
    }
    keys_->layout.include(result.place, all);
  }
  std::size_t groups = 0;
  for (const auto& part : parts_) groups += part->size();
  for_each_task(parts_.size(), threads_for_groups(groups), [&](std::size_t i) {
    Part& part = *parts_[i];
    part.ledger.settle();
    part.table->take_up_layout();
    for (const auto& [key, ranks] : ranked) part.table->rank_key(key, ranks);
  });
}

void Totals::finish_keys(std::size_t key, std::span<const Member> members, std::byte* values,
                         std::uint8_t* states) const {
  const KeyLayout::Key place = keys_->layout.keys()[key];
  const bool one_word = keys_->layout.words() == 1;
  with_type(place.type, [&]<class T>(T /*type*/) {
    if constexpr (raw_integer<T>) {
      T* next = reinterpret_cast<T*>(values);
      for (const Member& member : members) {
        if (!member.starts_group) continue;
        const std::uint64_t* const words =
            one_word ? &member.word : parts_[member.part]->table->words_of(member.group);
        const bool has_value = KeyLayout::unpack(place, words, *next++);
        *states++ = static_cast<std::uint8_t>(has_value ? TotalState::present : TotalState::null);
      }
    }
  });
}

// Finishes `groups` groups, of which the first is row `first` of the outcome.
void Totals::finish_bucket(const Program& program, std::span<const Member> members,
                           std::size_t groups, std::size_t first, Outcome& outcome) const {
  std::vector<const Accumulator*> parts(parts_.size());
  const auto finish_tally = [&](std::size_t tally, const Instruction& instruction,
                                const std::int64_t* counts, void* values, std::uint8_t* states) {
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = parts_[i]->accumulators[tally].get();
    parts.front()->finish(
        {instruction, parts, members, counts, static_cast<std::byte*>(values), states});
  };
  List<std::int64_t> counts;
  std::optional<std::size_t> counted;  // the tally that `counts` came from
  for (std::size_t i = 0; i < plan_.results.size(); ++i) {
    const PlannedResult& result = plan_.results[i];
    const Instruction& instruction = program[result.sink];
    std::byte* const values = outcome.totals[i].values.data() + first * result_bytes(instruction);
    std::uint8_t* const states = outcome.totals[i].states.data() + first;
    if (instruction.op == Op::key) {
      finish_keys(result.place, members, values, states);
      continue;
    }
    if (result.counts && std::exchange(counted, result.counts) != result.counts) {
      counts.resize(groups);
      finish_tally(*result.counts, {.op = Op::count, .type = Type::i64}, nullptr, counts.data(),
                   states);
    }
    finish_tally(result.place, instruction, result.counts ? counts.data() : nullptr, values,
                 states);
  }
}

void Totals::make_columns(const Program& program, std::size_t groups, Outcome& outcome) const {
  outcome.rows = groups;
  for (const PlannedResult& result : plan_.results) {
    outcome.totals.push_back(
        {Pages(groups * result_bytes(program[result.sink])), std::vector<std::uint8_t>(groups)});
  }
}

void Totals::finish(const Program& program, std::span<const Column> inputs, Outcome& outcome) {
  if (!keys_) {
    std::vector<Member> members;
    members.reserve(parts_.size());
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      members.push_back({0, only_group, static_cast<std::uint16_t>(part), part == 0});
    }
    make_columns(program, 1, outcome);
    return finish_bucket(program, members, 1, 0, outcome);
  }

  close_parts(program, inputs);
  std::vector<GroupTable*> tables;
  tables.reserve(parts_.size());
  for (const auto& part : parts_) tables.push_back(part->table.get());
  const GroupOrder order(std::move(tables));
  std::vector<std::size_t> firsts;
  firsts.reserve(order.buckets().size());
  std::size_t groups = 0;
  for (const Bucket& bucket : order.buckets()) {
    firsts.push_back(std::exchange(groups, groups + bucket.groups));
  }
  make_columns(program, groups, outcome);
  for_each_task(firsts.size(), threads_for_groups(groups), [&](std::size_t i) {
    const Bucket& bucket = order.buckets()[i];
    List<Member> room;
    finish_bucket(program, order.members_of(bucket, room), bucket.groups, firsts[i], outcome);
  });
  // Giving much memory back to the system takes a while too.
  for_each_task(parts_.size(), threads_for_groups(groups),
                [&](std::size_t i) { parts_[i].reset(); });
}

}  // namespace safe_sycl::host
