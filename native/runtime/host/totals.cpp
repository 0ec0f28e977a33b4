#include "totals.hpp"

#include <algorithm>
#include <cstring>

#include "../../engine/folds.hpp"
#include "threads.hpp"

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
    const Instruction& step = program[sink];
    if (step.op == Op::key) {
      results_.push_back({sink, keys.size(), {}});
      keys.push_back(step.a);
    }
    if (!is_total(step.op)) continue;
    const bool has_nulls = nullable[static_cast<std::size_t>(sink)];
    const Source counts = has_nulls ? Source{Kind::count, step.a, step.b, Type::i64, sink}
                                    : Source{Kind::rows, none, none, Type::i64, sink};
    if (step.op == Op::count) {
      results_.push_back({sink, source_for(counts), {}});
      continue;
    }
    const Type type = program[step.a].type;
    Kind kind = step.op == Op::exact_dot ? Kind::integer_dot : Kind::integer_sum;
    if (is_float(type)) kind = Kind::float_total;
    if (step.op == Op::min || step.op == Op::max) kind = step.op == Op::min ? Kind::min : Kind::max;
    results_.push_back({sink, source_for({kind, step.a, step.b, type, sink}), {}});
    // A group has at least one row, so without nulls only a mean needs to know how many.
    if (has_nulls || step.op == Op::mean || !program.has(Op::key)) {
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
    case Kind::rows:
    case Kind::count:
      return make_count(source.kind == Kind::rows);
    case Kind::integer_sum:
      return make_integer_sum();
    case Kind::integer_dot:
      return make_integer_dot();
    case Kind::float_total:
      return make_float_total(layout_.has_value());
    default:
      return make_extreme(source.type, source.kind == Kind::max);
  }
}

void Totals::expect_threads(std::size_t threads) {
  while (parts_.size() < threads) {
    auto made = std::make_unique<Part>();
    if (layout_) made->table = std::make_unique<GroupTable>(*layout_, rows_);
    for (const Source& source : sources_) made->accumulators.push_back(make(source));
    parts_.push_back(std::move(made));
  }
}

bool Totals::add(Part& part, Tile& tile) const {
  Groups groups{nullptr, only_group + 1};
  if (part.table) groups = {part.table->find(tile), part.table->size()};
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    if (!part.accumulators[i]->add(tile.node(sources_[i].sink), tile, groups)) return false;
  }
  return true;
}

void Totals::rank_keys(const Program& program, std::span<const Column> inputs) {
  for (const Result& result : results_) {
    const Instruction& step = program[result.sink];
    if (step.op != Op::key || step.column == none) continue;
    const Column& ranks = inputs[static_cast<std::size_t>(step.column)];
    for (const auto& part : parts_) part->table->rank_key(result.source, ranks);
  }
}

void Totals::finish_bucket(const Program& program, const Bucket& bucket, std::size_t first,
                           Outcome& outcome) const {
  std::vector<const Accumulator*> parts(parts_.size());
  const auto ask = [&](std::size_t source, const Request& request) {
    std::ranges::transform(parts_, parts.begin(),
                           [&](const auto& part) { return part->accumulators[source].get(); });
    parts.front()->finish(request);
  };
  List<std::int64_t> counts;
  std::optional<std::size_t> counted;
  for (std::size_t i = 0; i < results_.size(); ++i) {
    const Result& result = results_[i];
    const Instruction& step = program[result.sink];
    std::byte* values = outcome.totals[i].values.data() + first * result_bytes(step);
    std::uint8_t* states = outcome.totals[i].states.data() + first;
    if (step.op == Op::key) {
      for (const Member& member : bucket.members) {
        if (!member.starts_group) continue;
        const bool has_value =
            parts_[member.part]->table->unpack(member.group, result.source, values);
        *states++ = static_cast<std::uint8_t>(has_value ? TotalState::present : TotalState::null);
        values += result_bytes(step);
      }
      continue;
    }
    if (result.counts && std::exchange(counted, result.counts) != result.counts) {
      counts.resize(bucket.groups);
      ask(*result.counts, {{.op = Op::count, .type = Type::i64},
                           parts,
                           bucket.members,
                           nullptr,
                           reinterpret_cast<std::byte*>(counts.data()),
                           states});
    }
    ask(result.source,
        {step, parts, bucket.members, result.counts ? counts.data() : nullptr, values, states});
  }
}

void Totals::finish(const Program& program, std::span<const Column> inputs, Outcome& outcome) {
  GroupOrder order;
  std::vector<Member> whole;
  std::size_t threads = 1;
  if (layout_) {
    rank_keys(program, inputs);
    std::vector<const GroupTable*> tables;
    std::size_t members = 0;
    for (const auto& part : parts_) members += tables.emplace_back(part->table.get())->size();
    threads = std::min(thread_limit(), 1 + members / 8192);
    order = order_groups(tables, threads);
  } else {
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      whole.push_back({0, only_group, static_cast<std::uint16_t>(part), part == 0});
    }
    order.buckets.push_back({whole, 1});
  }

  std::vector<std::size_t> firsts;
  outcome.rows = 0;
  for (const Bucket& bucket : order.buckets) {
    firsts.push_back(std::exchange(outcome.rows, outcome.rows + bucket.groups));
  }
  for (const Result& result : results_) {
    outcome.totals.push_back({Pages(outcome.rows * result_bytes(program[result.sink])),
                              std::vector<std::uint8_t>(outcome.rows)});
  }
  for_each_task(firsts.size(), threads, [&](std::size_t i) {
    finish_bucket(program, order.buckets[i], firsts[i], outcome);
  });
}

}  // namespace safe_sycl::host
