// Ends the queues when the process or a worker ends. The difficulty is that a running kernel cannot
// be stopped, and may never finish.
#pragma once

#include <list>
#include <memory>

#include "queue.hpp"

namespace safe_sycl {

// Stops the queues, and waits for their running jobs. If the process is ending, or a kernel has
// failed and runs on, that wait is short. A queue that is still busy is then left to run, with the
// memory that its job holds, and the process can still exit.
void shut_down(std::list<std::unique_ptr<Queue>> queues);

}  // namespace safe_sycl
