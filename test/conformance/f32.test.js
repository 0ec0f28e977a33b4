'use strict';

require('./suite').describeTypes('f32');
