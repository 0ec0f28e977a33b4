'use strict';

require('./suite').describeTypes('u64', 'i64');
