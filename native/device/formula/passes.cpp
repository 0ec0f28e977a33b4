#include "passes.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "../launches.hpp"
#include "compiler.hpp"

namespace safe_sycl::device {
namespace {

// By Interpreter.
constexpr std::array interpreters{"interpret_everyday", "interpret_more", "interpret_f64"};

}  // namespace

std::vector<std::string> pass_kernels(const DeviceInfo& device) {
  std::vector<std::string> names(interpreters.begin(), interpreters.end());
  if (device.backend == "cuda") names.emplace_back("pasted_pass");
  return names;
}

Passes::Passes(Workspace& workspace, const Piece& rows)
    : space(workspace),
      piece(space.bring(rows, space.on_nvidia() ? rows_in_chunk() : 1)),
      beforehand(space.program().code().size()),
      chunks_(divide_up(piece.rows, rows_in_chunk())),
      group_size_(std::bit_floor(
          std::min<std::uint64_t>(space.info().is_gpu ? 256 : 32, space.info().max_group_size))),
      stage_{Stage::Kind::program, space.info().id, true} {
  // Two, three or more work-groups fit a compute unit at once, and each of those divides these.
  // With keys there are fewer, since each has a table to set up and to hand over.
  const std::uint64_t each = space.program().has(Op::key) || !space.info().is_gpu ? 6 : 12;
  // Every work-item has room for the values that the interpreter saves, which may be nearly all.
  const std::uint64_t most_saved = space.program().code().size() * word_bytes *
                                   words_in_value_for(space.on_nvidia()) * group_size_;
  groups_ = std::min({divide_up(chunks_, group_size_), each * space.info().compute_units,
                      divide_up(space.info().memory_bytes / 8, most_saved + 1)});
  const Array zeros = space.filled(sizeof(PassReport) + divide_up(piece.rows, rows_in_failed_tile));
  report_ = {zeros.address, sizeof(PassReport)};
  failed_tiles_ = {zeros.address + report_.bytes, zeros.bytes - report_.bytes};
}

void Passes::launch(const Lowering& pass, const Arguments& arguments) {
  Compiled compiled;
  if (space.on_nvidia() && space.execution().record.compiles != 0)
    compiled = compiled_kernel(space.device(), space.kernel("pasted_pass"), pass.steps());
  const InterpreterCode code = compiled.kernel ? InterpreterCode{} : interpreter_code(pass.steps());
  stage_.compiled &= compiled.kernel != nullptr;
  if (!compiled.refusal.empty()) stage_.refusal = compiled.refusal;

  Call call = compiled.kernel
                  ? space.call_held(compiled.kernel)
                  : space.call(interpreters.at(static_cast<std::size_t>(code.interpreter)));
  const std::uint64_t saved = code.slots * items() * words_in_value_for(space.on_nvidia());
  call.array("steps", code.steps.empty() ? Array{} : space.uploaded(code.steps));
  call.array("saved", saved != 0 ? space.scratch(saved * word_bytes) : Array{});
  for (const ListedStep& listed : pass.steps()) {
    if (compiled.kernel) call.append(std::span(listed.step.words).first(listed.words));
  }
  if (!std::exchange(is_report_clear_, true))
    space.stream().fill(report_.address, 0, report_.bytes);
  call.scalar("rows", piece.rows).array("report", report_).array("failed_tiles", failed_tiles_);
  for (const char* name : {"turns", "kept", "counts", "slots", "keys", "totals"})
    call.array(name, {});
  for (const char* name : {"seed", "capacity", "known", "words", "extreme_words", "local_groups"})
    call.scalar(name, 0);
  call.scalar("copies", 0).local("table", 1);
  if (arguments) arguments(call);
  call.launch(items(), group_size_);
}

Beforehand Passes::count_kept(const Lowering& pass, std::span<std::uint32_t>& count) {
  const Beforehand counted{.kept = space.temporary(chunks_),
                           .places = space.temporary(chunks_ * sizeof(std::uint32_t))};
  launch(pass,
         [&](Call& call) { call.array("kept", counted.kept).array("counts", counted.places); });
  const Array sums = space.filled(2 * sizeof(std::uint32_t));
  launch_scan(space, Type::u32, chunks_, {counted.places, counted.places, sums});
  count = space.download<std::uint32_t>(sums).last(1);
  return counted;
}

PassReport Passes::report() {
  const auto told = space.download<PassReport>(report_);
  space.stream().wait();
  is_report_clear_ = told[0].any_stopped == 0 && told[0].new_keys == 0;
  any_failed_ |= told[0].any_failed != 0;
  return told[0];
}

std::span<const std::uint8_t> Passes::failed_tiles() {
  if (!any_failed_) return {};
  const auto tiles = space.download<std::uint8_t>(failed_tiles_);
  space.stream().wait();
  return tiles;
}

}  // namespace safe_sycl::device
