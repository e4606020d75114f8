// The readers of agents' conversations. They are loaded together.
export { findChatLogs, leaveOut } from "../runs/conversations/find";
export { conversationOverview, unreadConversations } from "../runs/conversations/unread";
export { fileToPlan } from "../runs/new-file";
