/** The key under a resource's `"//"` comment that maps suppressed rule IDs to reasons. */
export const SUPPRESSIONS = 'safe_order_suppress';
