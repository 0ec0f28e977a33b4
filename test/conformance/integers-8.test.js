'use strict';

require('./suite').describeTypes('u8', 'i8');
