'use strict';

require('./suite').describeTypes('u128', 'i128');
