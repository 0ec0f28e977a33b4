'use strict';

require('./suite').describeTypes('u16', 'i16');
