#include "stepwise.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <utility>

#include "../engine/stepwise.hpp"
#include "launches.hpp"

namespace safe_sycl::device {
namespace {

const char* decimal_kernel(Op op) {
  if (op == Op::decimal) return "decimal_operation";
  if (op == Op::scale) return "decimal_scale";
  return op == Op::float_to_decimal ? "decimal_from_float" : "decimal_as_float";
}

bool is_decimal(Op op) { return has_property(op, OpRow::on_decimals); }

// The rule that checks an instruction's rows. The products of a dot must be finite.
Instruction as_rule(const Program& program, Instruction instruction) {
  if (instruction.op == Op::apply) return instruction;
  return {.op = Op::apply,
          .type = program[instruction.a].type,
          .a = instruction.a,
          .b = instruction.b,
          .rule = static_cast<std::int64_t>(Rule::mul)};
}

class StepwiseRun {
 public:
  StepwiseRun(const Context& context, const Piece& brought, ThroughHost& host)
      : space_(context),
        program_(context.execution.program),
        host_(host),
        piece_(space_.bring(brought, true)),
        rows_(piece_.rows) {
    std::vector<PlacedInstruction> all_placed;
    for (const Instruction& instruction : program_.code())
      all_placed.push_back(lay_out(instruction));
    program_array_ = space_.uploaded(all_placed);
    kept_ = space_.filled(rows_, 1);
    failed_ = space_.filled(divide_up(rows_, rows_in_failed_tile));
  }

  // Gives a byte for each tile, which is not zero if a row of it failed.
  std::span<const std::uint8_t> compute() {
    for (std::size_t at = 0; at < arrays_.size(); ++at) launch_own_kernel(at);
    interpret_until(arrays_.size());
    const auto failed = space_.download<std::uint8_t>(failed_);
    space_.stream().wait();
    if (sum_failed_) failed[0] = 1;
    return failed;
  }

  void commit(bool any_failed) {
    {
      const std::lock_guard lock(host_.carry().in_use);
      for (std::size_t i = 0; i < states_.size(); ++i)
        host_.carry().running.at(i)->set_state(states_[i]);
    }
    if (program_.has_totals()) add_to_totals(space_, {rows_, program_array_, kept_}, host_.carry());
    if (!program_.outputs().empty()) store(any_failed || program_.has(Op::filter));
  }

 private:
  struct Arrays {
    Array data{};
    Array extra{};
    Array history{};
  };

  [[nodiscard]] DeviceInput input_at(std::int64_t input) const {
    if (input == none) return {};
    const Column& column = piece_.inputs[static_cast<std::size_t>(input)];
    return {address_of({column.data}), column.start, column.length};
  }

  PlacedInstruction lay_out(const Instruction& instruction) {
    const Op op = instruction.op;
    PlacedInstruction placed{instruction};
    Arrays& own = arrays_.emplace_back();
    if (op == Op::constant || op == Op::null) return placed;
    if (has_property(op, OpRow::loads | OpRow::reads_table)) {
      placed.column = input_at(instruction.column);
      placed.validity = input_at(instruction.validity);
    }
    const bool in_place = op == Op::load || op == Op::load_masked;
    if (!is_sink(op)) {
      own.data = in_place ? space_.input(piece_, instruction.column)
                          : space_.temporary(rows_ * bytes_of(instruction.type));
      if (!in_place || placed.validity.address != 0)
        placed.status = address_of(space_.temporary(rows_ * sizeof(Status)));
    }
    if (op == Op::apply || has_property(op, OpRow::refuses_bad_products))
      own.extra = space_.temporary(rows_);
    if (op == Op::cumsum) own.extra = space_.temporary(own.data.bytes);
    if (op == Op::previous) {
      own.extra = space_.temporary(rows_ * sizeof(std::uint32_t));
      own.history = space_.temporary((rows_ + 1) * sizeof(Remembered));
    }
    placed.data = address_of(own.data);
    placed.extra = address_of(own.extra);
    placed.history = address_of(own.history);
    return placed;
  }

  void interpret(std::size_t first, std::size_t last, Phase phase) {
    Call call = space_.call("interpret");
    call.array("program", program_array_)
        .scalar("first", first)
        .scalar("last", last)
        .scalar("phase", phase);
    call.scalar("first_row",
                static_cast<std::uint64_t>(space_.execution().record.first_row) + piece_.first);
    call.array("kept", kept_).array("failed", failed_).launch(rows_, 1);
  }

  void interpret_until(std::size_t end) {
    if (interpreted_ < end) interpret(std::exchange(interpreted_, end), end, Phase::compute);
  }

  // The interpreter then finishes the instruction, along with those that follow it.
  void launch_own_kernel(std::size_t at) {
    const Instruction& instruction = program_.code()[at];
    const Arrays& own = arrays_[at];
    if (own.extra.address == nullptr && !is_decimal(instruction.op)) return;
    interpret_until(at);
    if (is_decimal(instruction.op)) {
      space_.call(decimal_kernel(instruction.op))
          .array("program", program_array_)
          .scalar("at", at)
          .launch(rows_, 1);
      interpreted_ = at + 1;
    } else if (is_running(instruction.op)) {
      run_along(at);
    } else {
      const auto data = [&](std::int64_t x) {
        return x != none ? arrays_[static_cast<std::size_t>(x)].data : Array{};
      };
      launch_rule(space_, as_rule(program_, instruction), rows_,
                  {.operands = {data(instruction.a), data(instruction.b), data(instruction.c)},
                   .result = own.data,
                   .marks = own.extra});
    }
  }

  // Waits, and leaves in `sum` the sum after the last row. False if one did not fit.
  bool scan(Type type, Array values, Array result, void* sum) {
    const std::size_t bytes = scan_state_bytes(type);
    std::vector<std::uint64_t> words(divide_up(2 * bytes, 8));
    std::memcpy(words.data(), sum, bytes);
    const Array state = space_.uploaded(words);
    const Call call = launch_scan(space_, type, rows_, {values, result, state});
    const auto after = space_.download<std::byte>(state);
    const bool fits = !call.failure();
    std::memcpy(sum, after.data() + bytes, bytes);
    return fits;
  }

  void run_along(std::size_t at) {
    const Instruction& instruction = program_.code()[at];
    const Arrays& own = arrays_[at];
    host::RunningState state;
    {
      const std::lock_guard lock(host_.carry().in_use);
      state = host_.carry().running.at(states_.size())->state();
    }
    interpret(at, at, Phase::count);
    if (instruction.op == Op::cumsum) {
      sum_failed_ |= !scan(instruction.type, own.extra, own.data, state.words.data());
    } else {
      std::uint32_t count = 0;
      scan(Type::u32, own.extra, own.extra, &count);
      const Remembered before{state.words[0], state.words[1], state.status};
      space_.stream().copy(own.history.address, space_.uploaded(&before, sizeof before).address,
                           sizeof before);
      interpret(at, at, Phase::remember);
      const auto last =
          space_.download<Remembered>({own.history.address + count * sizeof before, sizeof before});
      space_.stream().wait();
      state = {{last[0].low, last[0].high}, static_cast<Status>(last[0].status)};
    }
    states_.push_back(state);
  }

  void store(bool may_drop) {
    std::uint64_t& written = host_.outcome().rows;
    auto count = static_cast<std::uint32_t>(rows_);
    Array places;
    if (may_drop) {
      places = space_.temporary(rows_ * sizeof count);
      space_.call("widen_kept").array("kept", kept_).array("counts", places).launch(rows_, 1);
      count = 0;
      scan(Type::u32, places, places, &count);
      if (count == 0) return;
    }
    const auto pack = [&](Array bytes, std::int64_t output) {
      const Array bitmap = space_.output(output, written, count);
      Call call = space_.call("pack_bits");
      call.array("bytes", {bytes.address, count}).scalar("skipped", written % 8);
      call.array("bitmap", bitmap).launch(bitmap.bytes, 1);
    };
    for (std::size_t at = 0; at < arrays_.size(); ++at) {
      const Instruction& instruction = program_.code()[at];
      if (instruction.op == Op::apply && instruction.policy == Policy::overflowing)
        pack(arrays_[at].extra, instruction.column);
      if (instruction.op != Op::store && instruction.op != Op::store_bits) continue;
      const Array values = instruction.op == Op::store
                               ? space_.output(instruction.column, written, count)
                               : space_.temporary(count);
      const Array valid = instruction.validity != none ? space_.temporary(count) : Array{};
      Call call = space_.call("store_rows");
      call.array("program", program_array_)
          .scalar("at", at)
          .array("kept", kept_)
          .array("places", places);
      call.array("values", values).array("valid", valid).launch(rows_, 1);
      if (instruction.op == Op::store_bits) pack(values, instruction.column);
      if (instruction.validity != none) pack(valid, instruction.validity);
    }
    space_.write_back();
    space_.stream().wait();
    written += count;
  }

  Workspace space_;
  const Program& program_;
  ThroughHost& host_;
  Piece piece_;
  std::uint64_t rows_;
  std::vector<Arrays> arrays_;
  Array program_array_;
  Array kept_;
  Array failed_;
  std::size_t interpreted_ = 0;
  std::vector<host::RunningState> states_;
  bool sum_failed_ = false;
};

}  // namespace

std::vector<std::string> stepwise_kernels(const Program& program) {
  std::vector<std::string> names{"interpret"};
  if (!program.outputs().empty())
    names.insert(names.end(), {"widen_kept", "store_rows", "pack_bits"});
  if (!program.outputs().empty() || program.has(Op::previous))
    names.push_back(scan_kernel(Type::u32));
  if (program.has_totals()) names.emplace_back("add_to_totals");
  if (program.has(Op::key))
    names.insert(names.end(), {"pack_key", "find_groups", "find_float_digits"});
  for (const Instruction& instruction : program.code()) {
    if (is_decimal(instruction.op)) names.emplace_back(decimal_kernel(instruction.op));
    if (instruction.op == Op::cumsum) names.push_back(scan_kernel(instruction.type));
    if (instruction.op == Op::apply || has_property(instruction.op, OpRow::refuses_bad_products)) {
      names.push_back(
          rule_kernel(rule_of(as_rule(program, instruction)), program[instruction.a].type));
    }
  }
  return names;
}

std::uint64_t stepwise_rows(const Program& program, const DeviceInfo& device) {
  // The most that one instruction needs for a row. Finding the groups counts as two more.
  constexpr std::uint64_t bytes_in_instruction = 48;
  const std::uint64_t budget =
      std::min<std::uint64_t>(device.memory_bytes / 8, device.is_gpu ? 4ULL << 30 : 256 << 20);
  const std::uint64_t rows =
      budget / (bytes_in_instruction * (program.code().size() + 2) + float_total_bytes(program));
  return std::clamp<std::uint64_t>(std::bit_floor(rows), rows_in_failed_tile, 1 << 22);
}

void run_stepwise(const Context& context, const Piece& piece, const Piece& brought,
                  ThroughHost& host) {
  const Program& program = context.execution.program;
  if (host.carries_a_failure()) return host.run(piece);
  StepwiseRun stepwise(context, brought, host);
  const std::span<const std::uint8_t> failed = stepwise.compute();
  context.lap(Route::stepwise);
  auto first = std::ranges::find(failed, 1);
  const bool any_failed = first != failed.end();
  // The kernels' running values mean nothing after a failure, whether or not a sink raised it.
  if (any_failed && program.is_sequential()) return host.run(piece);
  while (first != failed.end() && !host.has_stopped()) {
    const auto last = std::find(first, failed.end(), 0);
    host.explain(piece.part(
        program, static_cast<std::uint64_t>(first - failed.begin()) * rows_in_failed_tile,
        static_cast<std::uint64_t>(last - first) * rows_in_failed_tile));
    first = std::find(last, failed.end(), 1);
  }
  if (!host.has_stopped()) stepwise.commit(any_failed);
  context.lap(Route::stepwise);
}

}  // namespace safe_sycl::device
