'use strict';

require('./suite').describeTypes('f64');
