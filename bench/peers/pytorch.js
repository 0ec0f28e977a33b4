'use strict';

const { spawnSync } = require('node:child_process');
const path = require('node:path');

/** PyTorch's times on an NVIDIA device by `operation_type`, or none if it is not installed. */
function pytorchTimes(device, bytes) {
  if (device.backend !== 'cuda') return {};
  const args = [path.join(__dirname, 'pytorch.py'), String(bytes), device.id.split(':')[1]];
  const { status, stdout } = spawnSync('python3', args, { encoding: 'utf8' });
  if (status !== 0) console.log('PyTorch is not available, so it is left out.');
  return status === 0 ? JSON.parse(stdout) : {};
}

module.exports = { pytorchTimes };
