#include "totals.hpp"

#include <algorithm>
#include <cstring>

#include "../../engine/folds.hpp"
#include "../system/threads.hpp"

namespace safe_sycl::host {
namespace {

// Calls visit(rule, operands...) with the rule by which the sink refuses a float.
template <class Visit>
auto with_float_rule(Node& sink, const Tile& tile, Visit visit) {
  const auto at = [&]<class T>(T /*type*/) {
    const T* const a = tile.values<T>(*sink.a);
    const Op op = sink.instruction->op;
    if (op == Op::dot) return visit(typename dot<T>::rule{}, a, tile.values<T>(*sink.b));
    if (op == Op::min || op == Op::max) return visit(typename extremes<T>::rule{}, a);
    return visit(typename sum<T>::rule{}, a);
  };
  return sink.a->type() == Type::f32 ? at(float{}) : at(double{});
}

template <class FloatRule, class... T>
void flag_bad(std::uint8_t* __restrict flags, std::size_t rows, const T*... operands) {
  for (std::size_t i = 0; i < rows; ++i) flags[i] = FloatRule::apply(operands[i]...).failed ? 1 : 0;
}

std::size_t threads_for(std::size_t groups) { return std::min(thread_limit(), 1 + groups / 8192); }

}  // namespace

void find_bad_floats(Node& sink, Tile& tile) {
  with_float_rule(sink, tile, [&]<class FloatRule, class... T>(FloatRule, const T*... operands) {
    vectorised<flag_bad<FloatRule, T...>>(tile.flags, tile.rows, operands...);
  });
  if (count_flags(tile.flags, tile.rows) != 0) tile.mark(sink, 1, sink.failure);
}

failure explain_bad_float(Node& sink, Tile& tile, std::size_t row) {
  return with_float_rule(sink, tile, [&]<class FloatRule>(FloatRule, const auto*... operands) {
    return FloatRule::explain(operands[row]...);
  });
}

Totals::Totals(const Program& program, std::uint64_t rows) : rows_(rows) {
  const std::vector<bool> nullable = program.nullable();
  std::vector<std::int64_t> keys;
  for (std::int64_t sink = 0; std::cmp_less(sink, nullable.size()); ++sink) {
    const Instruction& instruction = program[sink];
    if (instruction.op == Op::key) {
      results_.push_back({sink, keys.size(), {}});
      keys.push_back(instruction.a);
      has_ranks_ = has_ranks_ || instruction.column != none;
    }
    if (!is_total(instruction.op)) continue;
    const bool has_nulls = nullable[static_cast<std::size_t>(sink)];
    const Source counts =
        has_nulls ? Source{Partial::count, instruction.a, instruction.b, Type::i64, sink}
                  : Source{Partial::rows, none, none, Type::i64, sink};
    if (instruction.op == Op::count) {
      results_.push_back({sink, source_for(counts), {}});
      continue;
    }
    const Type type = program[instruction.a].type;
    Partial kind = instruction.op == Op::exact_dot ? Partial::integer_dot : Partial::integer_sum;
    if (is_float(type)) kind = Partial::float_total;
    if (instruction.op == Op::min || instruction.op == Op::max)
      kind = instruction.op == Op::min ? Partial::min : Partial::max;
    results_.push_back({sink, source_for({kind, instruction.a, instruction.b, type, sink}), {}});
    // A group has at least one row, so without nulls only a mean needs to know how many.
    if (has_nulls || instruction.op == Op::mean || !program.has(Op::key)) {
      results_.back().counts = source_for(counts);
    }
  }
  if (!keys.empty()) layout_.emplace(program, keys);
  expect_threads(1);
}

std::size_t Totals::source_for(const Source& wanted) {
  const auto found = std::ranges::find_if(sources_, [&](const Source& known) {
    return known.kind == wanted.kind && known.a == wanted.a && known.b == wanted.b;
  });
  const auto place = static_cast<std::size_t>(found - sources_.begin());
  if (place == sources_.size()) sources_.push_back(wanted);
  return place;
}

std::unique_ptr<Accumulator> Totals::make(const Source& source) const {
  switch (source.kind) {
    case Partial::rows:
    case Partial::count:
      return make_count(source.kind == Partial::rows);
    case Partial::integer_sum:
      return make_integer_sum();
    case Partial::integer_dot:
      return make_integer_dot();
    case Partial::float_total:
      return make_float_total(layout_.has_value());
    case Partial::min:
    case Partial::max:
      return make_extreme(source.type, source.kind == Partial::max);
  }
  __builtin_unreachable();
}

Totals::Accumulators Totals::make_all() const {
  Accumulators made;
  for (const Source& source : sources_) made.push_back(make(source));
  return made;
}

void Totals::expect_threads(std::size_t threads) {
  while (parts_.size() < threads) {
    auto made = std::make_unique<Part>();
    if (layout_) made->table = std::make_unique<GroupTable>(*layout_, rows_);
    made->accumulators = make_all();
    parts_.push_back(std::move(made));
  }
}

void Totals::consider_direct_groups(Part& part) {
  part.next_look = 2 * part.table->size();
  if (has_ranks_ || part.direct) return;
  const std::optional<KeyRange> suggested = dense_range(*part.table);
  const std::lock_guard lock(range_mutex_);
  if (!range_ && suggested && suggested->size <= rows_) range_ = suggested;
  if (!range_) return;
  part.direct_accumulators = make_all();
  for (const auto& accumulator : part.direct_accumulators) accumulator->expect(range_->size + 1);
  part.direct = std::make_unique<DirectGroups>(*range_);
}

bool Totals::add(Part& part, Tile& tile) {
  Groups groups{nullptr, only_group + 1};
  const Accumulators* accumulators = &part.accumulators;
  if (part.table) {
    if (part.table->size() >= part.next_look) consider_direct_groups(part);
    const GroupId* ids = part.table->pack(tile);
    tile.ahead.advance();
    if (ids == nullptr && part.direct) ids = part.direct->find(part.table->packed(), tile);
    if (ids != nullptr && part.direct) {
      groups = {ids, part.direct->size()};
      accumulators = &part.direct_accumulators;
    } else {
      groups = {ids != nullptr ? ids : part.table->find_packed(tile), part.table->size()};
    }
  }
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    Accumulator& accumulator = *(*accumulators)[i];
    accumulator.expect(groups.size);
    if (!accumulator.add(tile.node(sources_[i].sink), tile, groups)) return false;
    tile.ahead.advance(turns_in_total);
  }
  return true;
}

void Totals::absorb(std::uint64_t entries, std::span<const PartialTotals> partials,
                    const Describe& describe) {
  const std::size_t threads = threads_for(entries);
  expect_threads(threads);
  for_each_task(threads, threads, [&](std::size_t thread) {
    Part& own = part(thread);
    Tile tile;
    tile.capacity = std::min<std::uint64_t>(entries, 1024);
    std::vector<std::size_t> taken(tile.capacity);
    const std::uint64_t end = entries * (thread + 1) / threads;
    for (std::uint64_t entry = entries * thread / threads; entry < end;) {
      std::uint64_t* const keys = own.table ? own.table->room_for(tile) : nullptr;
      for (tile.rows = 0; tile.rows < tile.capacity && entry < end; ++entry) {
        if (describe(entry, own.table ? keys + tile.rows : nullptr, tile.capacity))
          taken[tile.rows++] = entry;
      }
      if (tile.rows == 0) break;
      const GroupId* const ids = own.table ? own.table->find_packed(tile) : nullptr;
      for (std::size_t i = 0; i < partials.size(); ++i) {
        Accumulator& accumulator = *own.accumulators[i];
        accumulator.expect(own.table ? own.table->size() : only_group + 1);
        for (std::size_t row = 0; row < tile.rows; ++row) {
          accumulator.absorb(ids != nullptr ? ids[row] : only_group, partials[i], taken[row]);
        }
      }
    }
  });
}

void Totals::rank_keys(const Program& program, std::span<const Column> inputs) {
  for (const Result& result : results_) {
    const Instruction& instruction = program[result.sink];
    if (instruction.op != Op::key || instruction.column == none) continue;
    const Column& ranks = inputs[static_cast<std::size_t>(instruction.column)];
    for (const auto& part : parts_) part->table->rank_key(result.source, ranks);
  }
}

void Totals::finish_keys(std::size_t key, std::span<const Member> members, std::byte* values,
                         std::uint8_t* states) const {
  const KeyLayout::Key place = layout_->keys()[key];
  const bool one_word = layout_->words() == 1;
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

// Members name the tables' parts first, and after those the direct ones.
void Totals::finish_bucket(const Program& program, std::span<const Member> members,
                           std::size_t groups, std::size_t first, Outcome& outcome) const {
  std::vector<const Accumulator*> parts;
  const auto parts_of = [&](std::size_t source) {
    parts.clear();
    for (const auto& part : parts_) parts.push_back(part->accumulators[source].get());
    for (const auto& part : parts_) {
      if (part->direct) parts.push_back(part->direct_accumulators[source].get());
    }
    return std::span(parts);
  };
  const auto ask = [](const Request& request) { request.parts.front()->finish(request); };
  List<std::int64_t> counts;
  std::optional<std::size_t> counted;
  for (std::size_t i = 0; i < results_.size(); ++i) {
    const Result& result = results_[i];
    const Instruction& instruction = program[result.sink];
    std::byte* const values = outcome.totals[i].values.data() + first * result_bytes(instruction);
    std::uint8_t* const states = outcome.totals[i].states.data() + first;
    if (instruction.op == Op::key) {
      finish_keys(result.source, members, values, states);
      continue;
    }
    if (result.counts && std::exchange(counted, result.counts) != result.counts) {
      counts.resize(groups);
      ask({{.op = Op::count, .type = Type::i64},
           parts_of(*result.counts),
           members,
           nullptr,
           reinterpret_cast<std::byte*>(counts.data()),
           states});
    }
    ask({instruction, parts_of(result.source), members, result.counts ? counts.data() : nullptr,
         values, states});
  }
}

void Totals::finish(const Program& program, std::span<const Column> inputs, Outcome& outcome) {
  GroupOrder order;
  std::vector<Member> whole;
  std::optional<DirectOrder> direct;
  if (layout_) {
    rank_keys(program, inputs);
    std::vector<const GroupTable*> tables;
    std::size_t members = 0;
    for (const auto& part : parts_) members += tables.emplace_back(part->table.get())->size();
    order = order_groups(tables, threads_for(members));
    std::vector<DirectOrder::Source> sources;
    for (const auto& part : parts_) {
      const auto number = static_cast<std::uint16_t>(parts_.size() + sources.size());
      if (part->direct) sources.push_back({part->direct.get(), number});
    }
    if (range_) direct.emplace(*range_, std::move(sources)).add_to(order);
  } else {
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      whole.push_back({0, only_group, static_cast<std::uint16_t>(part), part == 0});
    }
    order.buckets.push_back({whole, 1});
  }

  std::vector<std::size_t> firsts;
  firsts.reserve(order.buckets.size());
  outcome.rows = 0;
  for (const Bucket& bucket : order.buckets) {
    firsts.push_back(std::exchange(outcome.rows, outcome.rows + bucket.groups));
  }
  for (const Result& result : results_) {
    outcome.totals.push_back({Pages(outcome.rows * result_bytes(program[result.sink])),
                              std::vector<std::uint8_t>(outcome.rows)});
  }
  for_each_task(firsts.size(), threads_for(outcome.rows), [&](std::size_t i) {
    const Bucket& bucket = order.buckets[i];
    List<Member> room;
    const std::span<const Member> members =
        direct ? direct->members_of(bucket, room) : bucket.members;
    finish_bucket(program, members, bucket.groups, firsts[i], outcome);
  });
}

}  // namespace safe_sycl::host
