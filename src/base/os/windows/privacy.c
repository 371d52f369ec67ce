#include "base/os/windows/privacy.h"

#define CHANGES                                                                                \
  (FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_DELETE_CHILD | DELETE | WRITE_DAC | WRITE_OWNER | \
   GENERIC_WRITE | GENERIC_ALL)

static union {
  TOKEN_USER token;
  char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
} user;
static union {
  ACL list;
  char room[sizeof(ACL) + sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE];
} rights;
static SECURITY_DESCRIPTOR descriptor;
static SECURITY_ATTRIBUTES attributes = {sizeof attributes, &descriptor, FALSE};

// If the user cannot be told, the list stays empty, and allows nothing.
static BOOL CALLBACK prepare(INIT_ONCE* once, void* parameter, void** context) {
  (void)once, (void)parameter, (void)context;
  InitializeAcl(&rights.list, sizeof rights, ACL_REVISION);
  HANDLE token;
  DWORD size;
  if (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) {
    if (GetTokenInformation(token, TokenUser, &user, sizeof user, &size))
      AddAccessAllowedAceEx(&rights.list, ACL_REVISION, OBJECT_INHERIT_ACE | CONTAINER_INHERIT_ACE,
                            FILE_ALL_ACCESS, user.token.User.Sid);
    CloseHandle(token);
  }
  InitializeSecurityDescriptor(&descriptor, SECURITY_DESCRIPTOR_REVISION);
  SetSecurityDescriptorDacl(&descriptor, TRUE, &rights.list, FALSE);
  SetSecurityDescriptorControl(&descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED);
  return TRUE;
}

SECURITY_ATTRIBUTES* ws_private_attributes(void) {
  static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
  InitOnceExecuteOnce(&once, prepare, NULL, NULL);
  return &attributes;
}

static bool is_trusted(PSID who) {
  return who && ((user.token.User.Sid && EqualSid(who, user.token.User.Sid)) ||
                 IsWellKnownSid(who, WinLocalSystemSid) ||
                 IsWellKnownSid(who, WinBuiltinAdministratorsSid));
}

// Python's own private folders name their user as "the owner".
static bool lets_others_change(const ACE_HEADER* header) {
  if (header->AceFlags & INHERIT_ONLY_ACE || header->AceType == ACCESS_DENIED_ACE_TYPE)
    return false;
  ACCESS_ALLOWED_ACE* entry = (ACCESS_ALLOWED_ACE*)header;
  return entry->Mask & CHANGES && (header->AceType != ACCESS_ALLOWED_ACE_TYPE ||
                                   !(is_trusted(&entry->SidStart) ||
                                     IsWellKnownSid(&entry->SidStart, WinCreatorOwnerRightsSid)));
}

bool ws_handle_is_private(HANDLE file) {
  ws_private_attributes();
  PSID owner;
  ACL* list;
  PSECURITY_DESCRIPTOR found;
  if (GetSecurityInfo(file, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                      &owner, NULL, &list, NULL, &found))
    return false;
  bool is_private = list && is_trusted(owner);  // no list allows everything
  void* entry;
  for (DWORD i = 0; is_private && i < list->AceCount; i++)
    is_private = GetAce(list, i, &entry) && !lets_others_change(entry);
  LocalFree(found);
  return is_private;
}
