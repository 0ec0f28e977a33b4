#include "job.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <string>

#include "probe.hpp"
#include "staging.hpp"

namespace safe_sycl {
namespace {

// Array lengths come from the regions themselves, so a kernel's index checks can be trusted.
void pack_words(Launch& launch, const Job& job, const Staging& staging) {
  Dispatch& dispatch = launch.dispatch;
  auto& words = dispatch.words;
  words.reserve(safe_numbers::abi::header_words + 2 * launch.arguments.size());
  words.assign(dispatch.range.begin(), dispatch.range.end());
  words.push_back(static_cast<std::uint64_t>(dispatch.cache));
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    const auto [kind, element_bytes] = launch.kernel->parameters[i];
    const auto [first, second] = launch.arguments[i];
    if (kind == Parameter::Kind::array) {
      words.push_back(reinterpret_cast<std::uintptr_t>(staging.address(first)));
      words.push_back(job.regions[first].bytes / element_bytes);
    } else if (kind == Parameter::Kind::local) {
      words.push_back(dispatch.local_bytes);
      words.push_back(first);
      dispatch.local_bytes += round_up(std::max<std::uint64_t>(first, 1) * element_bytes, 16);
    } else {
      words.push_back(first);
      if (element_bytes > 8) words.push_back(second);
    }
  }
}

void require_local_memory(const Launch& launch, const DeviceInfo& device) {
  if (launch.dispatch.local_bytes <= device.local_memory_bytes) return;
  throw Fault(Fault::Code::limit, "local memory of " + std::to_string(launch.dispatch.local_bytes) +
                                      " bytes exceeds the device's limit of " +
                                      std::to_string(device.local_memory_bytes));
}

void run_copy(const Region& from, const Region& to, Stream& stream) {
  if (from.bytes == to.bytes && from.host && to.block) {
    stream.upload(to.block->address, from.host.get(), from.bytes);
  } else if (from.bytes == to.bytes && from.block && to.host) {
    stream.download(to.host.get(), from.block->address, from.bytes);
  } else if (from.bytes != 0) {
    throw Fault(Fault::Code::argument, "a copy needs a host and a device array of one size");
  }
}

void run_probe(const Probe& probe, const Job& job, const DeviceInfo& device) {
  const SubGroups measured = probe_sub_groups(device, probe.kernel);
  if (probe.region) {
    const Region& answer = job.regions.at(*probe.region);
    if (answer.host)
      std::memcpy(answer.host.get(), &measured, std::min(sizeof measured, answer.bytes));
  } else if (measured.lanes_match == 0) {
    throw Fault(Fault::Code::feature, "the kernel needs warp_shuffle, which " + device.name +
                                          " has not earned: it failed the sub-group probe");
  }
}

void run_steps(Job& job, const DeviceInfo& device, Stream& stream, Staging& staging,
               Verdict& verdict) {
  staging.bring_in(device.shares_host_memory);
  for (; verdict.step < job.steps.size(); ++verdict.step) {
    Step& step = job.steps[verdict.step];
    if (const auto* copy = std::get_if<Copy>(&step)) {
      run_copy(job.regions.at(copy->from), job.regions.at(copy->to), stream);
    } else if (const auto* fill = std::get_if<Fill>(&step)) {
      stream.fill(staging.address(fill->region), fill->byte, job.regions[fill->region].bytes);
    } else if (const auto* probe = std::get_if<Probe>(&step)) {
      run_probe(*probe, job, device);
    } else {
      auto& launch = std::get<Launch>(step);
      pack_words(launch, job, staging);
      require_local_memory(launch, device);
      if (std::ranges::count(launch.dispatch.range, 0) != 0) continue;
      stream.launch(*launch.kernel, launch.dispatch);
      if (launch.judged) verdict.error = stream.take_error();
      if (verdict.error) break;
    }
  }
  staging.write_back();
  stream.wait();
}

template <class Call>
void despite_faults(Call call) {
  try {
    call();
  } catch (const std::exception&) {
    // The first fault is the cause, and it is already in the verdict.
  }
}

}  // namespace

Verdict run_job(Job& job, const DeviceInfo& device, Stream& stream, Memory& memory) noexcept {
  Verdict verdict;
  Staging staging(job, stream, memory);
  try {
    run_steps(job, device, stream, staging, verdict);
    return verdict;
  } catch (const Fault& fault) {
    verdict.fault = fault;
  } catch (const std::bad_alloc&) {
    verdict.fault.emplace(Fault::Code::out_of_memory, "out of host memory");
  } catch (const std::exception& error) {
    verdict.fault.emplace(Fault::Code::backend, error.what());
  }
  // Earlier steps may still be using the job's memory, and may leave an error for the next job.
  despite_faults([&] { stream.wait(); });
  despite_faults([&] { stream.take_error(); });
  return verdict;
}

}  // namespace safe_sycl
