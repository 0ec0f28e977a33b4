#include "bad_floats.hpp"

#include "../../engine/totals/float_rules.hpp"

namespace safe_sycl::host {
namespace {

// Calls visit(rule, operands...) with the rule by which the sink refuses a float.
template <class Visit>
auto with_float_rule(Node& sink, const Tile& tile, Visit visit) {
  const auto at = [&]<class T>(T /*type*/) {
    const T* const a = tile.values<T>(*sink.a);
    const Op op = sink.instruction->op;
    if (has_property(op, OpRow::refuses_bad_products))
      return visit(rules::mul{}, a, tile.values<T>(*sink.b));
    if (has_property(op, OpRow::refuses_nan)) return visit(ordered_term<T>{}, a);
    return visit(finite_term<T>{}, a);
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

}  // namespace safe_sycl::host
