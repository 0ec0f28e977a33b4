'use strict';

require('./suite').describeTypes('u32', 'i32');
