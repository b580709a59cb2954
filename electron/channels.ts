export const REQUEST_CHANNEL = 'sallyport:request';
export const EVENT_CHANNEL = 'sallyport:event';
